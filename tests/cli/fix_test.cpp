#include <nlohmann/json.hpp>

#include "edit/fixes/self_check.h"
#include "load/desc/text_form.h"
#include "load/load.h"
#include "support/contains.h"
#include "testing/catch.h"
#include "testing/json_schema.h"
#include "testing/run_cli.h"
#include "testing/sketch.h"

namespace proglint::testing {
namespace {

std::string binarySketch(std::string_view notation) {
  return encodeTextForm(sketch(notation)).encoded;
}

CliResult runFixOn(const std::string& program, Lines flags = {}) {
  flags.insert(flags.begin(), {"fix", "-", "-o", "-"});
  return runCli(flags, program);
}

/// Also makes sure that a second run changes nothing more.
std::string fixedTwice(const std::string& program, const Lines& flags = {}) {
  const CliResult first = runFixOn(program, flags);
  INFO(first.err);
  REQUIRE(first.exitCode == 0);
  CHECK(runFixOn(first.out, flags).out == first.out);
  return first.out;
}

/// Equal as messages: a sketch's fields are in another order than protobuf's.
void checkFixGives(std::string_view before, std::string_view after, const Lines& flags = {}) {
  CHECK(printTextForm(fixedTwice(binarySketch(before), flags), Spelling::Paddle2) ==
        printTextForm(binarySketch(after), Spelling::Paddle2));
}

void checkFixRefuses(const std::string& program, const Lines& flags, std::string_view reason) {
  const CliResult result = runFixOn(program, flags);
  INFO(result.err);
  CHECK(result.exitCode == 2);
  CHECK(result.out.empty());
  CHECK(hasSubstring(result.err, reason));
}

constexpr std::string_view kWastefulExport = R"(
    var x,size,mask,unnamed,late,y float32[-1,4]
    feed x 0
    feed size 1
    exp X=size -> Out=mask
    tanh X=x -> Out=late
    relu X=x Mask=mask -> Out=y | op_callstack=['a','b']
    fetch y 0)";

TEST_CASE("fix follows what one removal leaves unused, and keeps the interface", "[fix]") {
  checkFixGives(kWastefulExport, R"(
      var x,size,y float32[-1,4]
      feed x 0
      feed size 1
      relu X=x -> Out=y
      fetch y 0)");
}

TEST_CASE("fix reports each change at its place in the input", "[fix]") {
  const CliResult result =
      runCli({"fix", "-", "--dry-run", "--format", "json"}, binarySketch(kWastefulExport));
  CHECK(schemaViolations(result.out, "docs/schemas/fix.schema.json").empty());
  Lines changes;
  const nlohmann::json file = result.json()["files"][0];
  for (const auto& change : file["changes"]) {
    changes.push_back(change["fix"].dump() + change["op"].dump() + change["variable"].dump());
  }
  CHECK(changes == Lines{R"("debug-info"nullnull)", R"("unused-input"4"mask")",
                         R"("dead-op"2"mask")", R"("dead-op"3"late")",
                         R"("unused-variable"null"unnamed")", R"("unused-variable"null"late")",
                         R"("unused-variable"null"mask")"});
  CHECK(file["bytes_saved"] ==
        binarySketch(kWastefulExport).size() - fixedTwice(binarySketch(kWastefulExport)).size());
}

TEST_CASE("fix leaves the findings of ignored rules", "[fix]") {
  checkFixGives(kWastefulExport, kWastefulExport, {"--ignore", "unused,debug-info"});
}

TEST_CASE("removing an unused feed closes the gap in the columns", "[fix]") {
  checkFixGives(
      "var a,b,c,y float32[4]\n feed c 2\n feed a 0\n feed b 1\n"
      "elementwise_add X=a Y=c -> Out=y\n fetch y 0",
      "var a,c,y float32[4]\n feed c 1\n feed a 0\n"
      "elementwise_add X=a Y=c -> Out=y\n fetch y 0",
      {"--remove-unused-feeds"});
}

TEST_CASE("an op's own slot is emptied, and one that a runtime reads stays", "[fix]") {
  const std::string start =
      "var x,y,z float32[1,1,4,4]\n var s int32[4]\n var n int32[1]\n"
      "var w,b float32[1,1,1,1] persistable\n feed x 0\n feed s 1\n feed n 2\n"
      "conv2d Input=x Filter=w Bias=b -> Output=z\n";
  checkFixGives(start + "reshape2 X=z ShapeTensor=n,n,n,n Shape=s -> Out=y\n fetch y 0",
                start + "reshape2 X=z ShapeTensor=n,n,n,n Shape= -> Out=y\n fetch y 0");
}

TEST_CASE("no op is dead in a program whose caller chooses what to fetch", "[fix]") {
  const std::string ops =
      "var x float32[4] checked\n var a,b float32[4]\n"
      "exp X=x -> Out=a\n tanh X=x -> Out=b\n";
  checkFixGives(ops + "var spare float32[4]", ops);
}

TEST_CASE("a dead op stays if a block with no owner names its result", "[fix]") {
  const std::string_view program =
      "var x,y,left float32[4]\n feed x 0\n exp X=x -> Out=left\n relu X=x -> Out=y\n fetch y 0\n"
      "block 0\n tanh X=x -> Out=left";
  checkFixGives(program, program);
}

TEST_CASE("fix removes nothing that only seems unused because of an error", "[fix]") {
  const std::string misspelt = binarySketch(
      "var x,hidden,y float32[4]\n feed x 0\n exp X=x -> Out=hidden\n relu X=hiden -> Out=y\n"
      "fetch y 0");
  const CliResult result = runFixOn(misspelt);
  CHECK(result.out == misspelt);
  CHECK(hasSubstring(result.err, "undeclared-variable"));
}

TEST_CASE("the self-check tells a new error from one that was there", "[fix]") {
  const auto program = [](const std::string& second) {
    return loadProgram(sketch("var x,y float32[4]\n feed x 0\n relu X=gone -> Out=y\n relu X=" +
                              second + " -> Out=y\n fetch y 0"));
  };
  const Program before = program("y");
  const Program worse = program("lost");
  Facts input(before);
  Facts result(worse);
  const SelfCheck check(input, {});
  CHECK(check.newErrors(input, {}).empty());
  const auto errors = check.newErrors(result, {});
  REQUIRE(errors.size() == 1);
  CHECK(errors[0].variable == "lost");
}

TEST_CASE("inference mode sets is_test, but not in a training program", "[fix]") {
  const auto with = [](const std::string& attributes) {
    return "var x,y float32[4]\n var m uint8[4]\n feed x 0\n"
           "dropout X=x -> Out=y Mask=m | dropout_prob=0.5 " +
           attributes + "\n fetch y 0";
  };
  checkFixGives(with("is_test=false"), with("is_test=false"));
  checkFixGives(with("is_test=false"), with("is_test=true"), {"--inference-mode"});
  checkFixGives(with(""), with("is_test=true"), {"--inference-mode"});
  checkFixRefuses(sketch("var p,g,rate float32[1] persistable\n"
                         "relu_grad Out=p Out@GRAD=p -> X@GRAD=g | op_role=1\n"
                         "sgd Param=p Grad=g LearningRate=rate -> ParamOut=p | op_role=2"),
                  {"--inference-mode"}, "training program");
}

std::string loopSketch(const std::string& outer, const std::string& inner) {
  return "var " + outer + ",y float32[4] checked\n var c bool[1] checked\n var s scopes\n" +
         "while X=" + outer + " Condition=c -> Out=y StepScopes=s | sub_block=#1\n" +
         "while X=y Condition=c -> Out=y StepScopes=s | sub_block=#2 "
         "skip_eager_deletion_vars=['" +
         inner + "']\n" + "block 0\n relu X=" + outer + " -> Out=y\n" + "block 0\n var " + inner +
         " float32[4]\n relu X=y -> Out=" + inner;
}

TEST_CASE("a rename reaches sub-blocks, except one that shadows the name", "[fix]") {
  checkFixGives(loopSketch("x", "x"), loopSketch("image", "x"), {"--rename", "x=image"});
}

TEST_CASE("a rename takes along what control flow links by name", "[fix]") {
  const auto program = [](const std::string& x) {
    return "var " + x + ",y,y@GRAD float32[4] checked\n var " + x + "@GRAD float32[4]\n" +
           "var c bool[1] checked\n var s scopes\n" + "while X=" + x +
           " Condition=c -> Out=y StepScopes=s | sub_block=#1\n" + "while_grad X=" + x +
           " Out=y Out@GRAD=y@GRAD StepScopes=s -> X@GRAD=" + x +
           "@GRAD | sub_block=#2\n block 0\n relu X=" + x + " -> Out=y\n" + "block 0 1\n var " + x +
           "@GRAD float32[4]\n" + "relu_grad Out=y Out@GRAD=y@GRAD -> X@GRAD=" + x + "@GRAD";
  };
  checkFixGives(program("x"), program("h"), {"--rename", "x=h"});
  checkFixRefuses(sketch(program("x")), {"--rename", "x@GRAD=g"}, "derives that name");
}

TEST_CASE("renames happen at once, and bad ones are refused", "[fix]") {
  const auto program = [](const std::string& in, const std::string& out) {
    return binarySketch("var " + in + "," + out + " float32[4]\n feed " + in + " 0\n relu X=" + in +
                        " -> Out=" + out + "\n fetch " + out + " 0");
  };
  const std::string plain = program("image", "y");
  CHECK(runFixOn(plain, {"--rename", "image=y", "--rename", "y=image"}).out ==
        program("y", "image"));
  checkFixRefuses(plain, {"--rename", "image=y"}, "in use");
  checkFixRefuses(plain, {"--rename", "imgae=x"}, "did you mean `image`");
  checkFixRefuses(plain, {"--rename", "image"}, "OLD=NEW");
  checkFixRefuses(plain, {"--rename", "image=@EMPTY@"}, "cannot be the name");
  checkFixRefuses(plain, {"--rename", "feed=in"}, "by that name");
  checkFixRefuses(plain, {"--rename", "image=a", "--rename", "image=b"}, "twice");
}

TEST_CASE("a rename that changes what jit.load returns is refused", "[fix]") {
  const std::string first = "save_infer_model/scale_0";
  const std::string second = "save_infer_model/scale_1";
  const std::string program = sketch(
      "var x," + first + "," + second + " float32[4]\n feed x 0\n scale X=x -> Out=" + first +
      "\n scale X=x -> Out=" + second + "\n fetch " + first + " 0\n fetch " + second + " 1");
  checkFixRefuses(program, {"--rename", first + "=a"}, "give `" + second + "` another name too");
  checkFixRefuses(program, {"--rename", "x=save_infer_model/scale_2"}, "jit.load");
  const auto accepts = [&](const Lines& flags) { return runFixOn(program, flags).exitCode == 0; };
  CHECK(accepts({"--rename", second + "=b"}));
  CHECK(accepts({"--rename", first + "=a", "--rename", second + "=b"}));
  CHECK(accepts({"--rename", first + "=" + second, "--rename", second + "=" + first}));
}

TEST_CASE("fix keeps the format and spelling, and converts on request", "[fix]") {
  const std::string binary = binarySketch(kWastefulExport);
  const std::string fixed = fixedTwice(binary);
  for (const Spelling spelling : {Spelling::Paddle2, Spelling::Paddle3}) {
    const std::string text = printTextForm(binary, spelling);
    CHECK(fixedTwice(text) == printTextForm(fixed, spelling));
    CHECK(fixedTwice(text, {"--to", "protobuf"}) == fixed);
  }
  CHECK(fixedTwice(binary, {"--to", "pbtxt"}) == printTextForm(fixed, Spelling::Paddle2));

  const std::string unknownField = "\xA8\x06\x07";
  CHECK(fixedTwice(binary + unknownField) == fixed + unknownField);
  checkFixRefuses(binary + unknownField, {"--to", "pbtxt"}, "unknown fields");
  const std::string oldVersion = "\x12\x02\x08\x01";
  CHECK(fixedTwice(binary + oldVersion, {"--to", "pbtxt"}) ==
        printTextForm(fixed, Spelling::Paddle2));
}

TEST_CASE("fix edits PIR and keeps its value numbers", "[fix]") {
  const auto data = [](const std::string& value, const std::string& name) {
    return "data -> " + value + ":float32[4] | name='" + name + "' shape=dims:[4] " +
           "dtype=dtype:float32 place=place\n";
  };
  const std::string before = sketchPir(data("1", "x") + data("2", "mask") +
                                       "exp 2 -> 3:float32[4]\n relu 1 -> 4:float32[4]\n"
                                       "fetch 4 -> 5:float32[4] | name='y' col=0");
  const std::string end = "relu 1 -> 4:float32[4]\n fetch 4 -> 5:float32[4] | name=";
  CHECK(fixedTwice(before) == sketchPir(data("1", "x") + data("2", "mask") + end + "'y' col=0"));
  CHECK(fixedTwice(before, {"--remove-unused-feeds", "--rename", "x=in", "--rename", "y=out"}) ==
        sketchPir(data("1", "in") + end + "'out' col=0"));
}

TEST_CASE("fix reports a file that is no program as check does", "[fix]") {
  const CliResult result = runCli({"fix", "-", "--dry-run", "--format", "json"}, "<html>");
  CHECK(result.exitCode == 1);
  CHECK(result.json()["files"][0]["diagnostics"][0]["rule"] == "wrong-file-kind");
  CHECK(schemaViolations(result.out, "docs/schemas/fix.schema.json").empty());
}

}  // namespace
}  // namespace proglint::testing
