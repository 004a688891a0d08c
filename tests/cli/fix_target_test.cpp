#include <nlohmann/json.hpp>

#include "load/desc/text_form.h"
#include "support/contains.h"
#include "testing/fix_results.h"
#include "testing/paths.h"
#include "testing/sketch.h"

namespace proglint::testing {
namespace {

std::string descWith(std::string_view ops, std::string_view footer = "") {
  const std::string notation =
      "var x,y float32[-1,4,2,2]\nvar s,m,v float32[4] persistable\n"
      "var a,b float32[4]\nfeed x 0\n" +
      std::string(ops) + "\nfetch y 0";
  return encodeTextForm(sketch(notation) + std::string(footer)).encoded;
}

TEST_CASE("an op that the target lacks is written with ops that it has", "[fix-target]") {
  const std::string program = descWith("square X=x -> Out=y");
  const Program result = fixedProgram(program, {"--target", "openvino@2026.5"});
  REQUIRE(typesOf(result) == Lines{"feed", "elementwise_mul", "fetch"});
  CHECK(result.ops[1].firstInput("X") == result.ops[1].firstInput("Y"));
  CHECK(result.ops[1].integer("axis") == -1);
  CHECK(contains(typesOf(fixedProgram(program, {"--target", "paddlelite@2.13"})), "square"));
}

TEST_CASE("nothing is written while the target has an error", "[fix-target]") {
  const CliResult result = runCli({"fix", "-", "-o", "-", "--target", "openvino@2026.5"},
                                  descWith("lgamma X=x -> Out=y"));
  CHECK(result.exitCode == 1);
  CHECK(result.out.empty());
  CHECK(hasSubstring(result.err, "lgamma"));
}

TEST_CASE("nothing is written for a target while the program cannot run at all", "[fix-target]") {
  const std::string program =
      descWith("square X=x -> Out=a\nreshape2 X=s -> Out=y | shape=[3] op_role=0");
  const Lines command{"fix", "-", "-o", "-", "--target", "openvino@2026.5"};
  const CliResult refused = runCli(command, program);
  CHECK(refused.exitCode == 1);
  CHECK(refused.out.empty());
  CHECK(hasSubstring(refused.err, "error[shape-conflict]"));
  CHECK(runCli({"fix", "-", "-o", "-"}, program).exitCode == 0);
}

TEST_CASE("attributes get the defaults and the types that the target needs", "[fix-target]") {
  const Program result =
      fixedProgram(descWith("swish X=x -> Out=a\nroll X=a -> Out=y | axis=[1] shifts=[2]"),
                   {"--target", "paddlelite@2.13"});
  CHECK(result.ops[1].real("beta") == 1);
  CHECK(result.ops[2].attribute("shifts")->type == AttributeType::Longs);
  CHECK(result.ops[2].integers("shifts")[0] == 2);
}

TEST_CASE("sync_batch_norm becomes batch_norm only in test mode", "[fix-target]") {
  const std::string op =
      "sync_batch_norm X=x Scale=s Bias=s Mean=m Variance=v -> Y=y MeanOut=m "
      "VarianceOut=v SavedMean=a SavedVariance=b | is_test=";
  CHECK(typesOf(fixedProgram(descWith(op + "true"), {"--target", "paddle@2.6"})) ==
        Lines{"feed", "batch_norm", "fetch"});
  CHECK(
      runCli({"fix", "-", "-o", "-", "--target", "paddle@2.6"}, descWith(op + "false")).exitCode ==
      1);
}

TEST_CASE("Paddle Lite gets no constant without dimensions", "[fix-target]") {
  const Program result = fixedProgram(
      descWith("var c float32[]\nfill_constant -> Out=c | dtype=5 value=2.0 force_cpu=false\n"
               "elementwise_mul X=x Y=c -> Out=y | axis=-1"),
      {"--target", "paddlelite@2.13"});
  REQUIRE(typesOf(result) ==
          Lines{"feed", "fill_constant", "squeeze2", "elementwise_mul", "fetch"});
  CHECK(formatDims(result.ops[1].integers("shape")) == "[1]");
  CHECK(result.ops[1].real("value") == 2);
}

TEST_CASE("OpenVINO gets a later exporter's version than 1.x", "[fix-target]") {
  const std::string old = descWith("relu X=x -> Out=y", "version { version: 1008000 }");
  CHECK(fixedProgram(old, {"--target", "openvino@2026.5"}).exporterRelease() == "2.0.0");
  CHECK(fixedProgram(old, {"--target", "paddle@2.6"}).exporterRelease() == "1.8.0");
}

const std::string kPirInput =
    "data -> 1:float32[2,4,2,2] | name='x' shape=dims:[2,4,2,2] dtype=dtype:float32 place=place\n";

TEST_CASE("a ProgramDesc's op is kept from oneDNN too", "[fix-target]") {
  const Program result = fixedProgram(descWith("softplus X=x -> Out=y | threshold=1.0 beta=3.0"),
                                      {"--target", "paddle@3.3"});
  REQUIRE(typesOf(result) == Lines{"feed", "cast", "softplus", "cast", "fetch"});
  CHECK(result[result.ops[2].writes.front()].type.dataType == DataType::Float64);
  CHECK(result.ops[2].real("beta") == 3);
  CHECK(result[result.ops[3].writes.front()].name == "y");
}

TEST_CASE("the default predictor casts only a copy of a result to bfloat16", "[fix-target]") {
  const std::string program = sketchPir(kPirInput + R"(
      cast 1 -> 2:bfloat16[2,4,2,2] | dtype=dtype:bfloat16
      conv2d_transpose 2 2 0 -> 4:bfloat16[2,4,3,3]
      fetch 4 -> 5:bfloat16[2,4,3,3] | name='y' col=0)");
  const Lines types =
      typesOf(fixedProgram(program, {"--target", "paddle@3.3", "--ignore", "schema"}));
  REQUIRE(types.size() > 4);
  CHECK(Lines(types.end() - 4, types.end()) ==
        Lines{"conv2d_transpose", "assign", "cast", "fetch"});
}

TEST_CASE("an op that only moves elements runs in a type that has a kernel", "[fix-target]") {
  const std::string program = sketchPir(kPirInput + R"(
      cast 1 -> 2:float16[2,4,2,2] | dtype=dtype:float16
      flatten 2 -> 3:float16[32] | start_axis=0 stop_axis=3
      fetch 3 -> 4:float16[32] | name='y' col=0)");
  const Program result = fixedProgram(program, {"--target", "paddle@3.3"});
  REQUIRE(result.ops.size() == 6);
  CHECK(result[result.ops[3].reads.front()].type.dataType == DataType::Float32);
  CHECK(result[result.ops[5].reads.front()].type.dataType == DataType::Float16);
}

TEST_CASE("a batch norm without a bias gets zeros, and `check` knows that", "[fix-target]") {
  const std::string program = sketchPir(
      kPirInput +
      R"(
      p -> 2:float32[4] | mean
      p -> 3:float32[4] | scale
      batch_norm 1 2 3 3 0 -> 4:float32[2,4,2,2] 5:float32[4] 6:float32[4] 7:float32[4] 8:float32[4] 9:uint8[-1] | )"
      R"(is_test=true momentum=0.9 epsilon=0.00001 data_format='NCHW' use_global_stats=true trainable_statistics=false
      fetch 4 -> 10:float32[2,4,2,2] | name='y' col=0)");
  const Program result = fixedProgram(program, {"--target", "paddle@3.3"});
  REQUIRE(result.ops.size() == 6);
  CHECK(result.ops[3].real("value") == 0);
  CHECK(result.ops[4].firstInput("bias") == result.ops[3].writes.front());
  const auto found =
      runCli({"check", "-", "--format", "json", "--select", "default-predictor"}, program)
          .json()["files"][0]["diagnostics"]
          .at(0);
  CHECK(found["fixable"] == true);
  CHECK(hasSubstring(found["help"].get<std::string>(),
                     "`proglint fix PATH --target paddle@3.3 -o OUT/`"));
}

TEST_CASE("a weight is dequantised by its channel's scale over qmax", "[fix-target]") {
  const Program result = fixedProgram(
      sketchPir(kPirInput +
                R"(
      p -> 2:float32[4,2,2] | w
      p -> 3:float32[4] | s
      dequantize_linear 2 3 3 3 3 -> 4:float32[4,2,2] 5:float32[] 6:float32[] 7:float32[] | quant_axis=0 )"
                R"(bit_length=8 qmin=-128 qmax=127 round_type=0 is_test=true only_observer=false
      add 1 4 -> 8:float32[2,4,2,2]
      fetch 8 -> 9:float32[2,4,2,2] | name='y' col=0)"),
      {"--target", "paddle@3.3"});
  REQUIRE(result.ops.size() == 10);
  CHECK(formatDims(result.ops[3].integers("value")) == "[4, 1, 1]");
  CHECK(result.ops[5].type == "pd_op.multiply");
  CHECK(result.ops[6].real("value") == 127);
  CHECK(result.ops[7].type == "pd_op.divide");
}

TEST_CASE("PIR loses an operand that its op ignores", "[fix]") {
  const Program result = fixedProgram(
      sketchPir(kPirInput + R"(
      data -> 2:int32[2] | name='a' shape=dims:[2] dtype=dtype:int32 place=place
      data -> 3:int32[] | name='b' shape=dims:[] dtype=dtype:int32 place=place
      builtin.combine 3 3 -> 4:vec:int32[]+int32[]
      nearest_interp 1 2 4 0 -> 5:float32[2,4,-1,-1] | data_format='NCHW' out_d=-1 out_h=-1 out_w=-1 )"
                            R"(scale=[] interp_method='nearest' align_corners=false align_mode=0
      fetch 5 -> 6:float32[2,4,-1,-1] | name='y' col=0)"),
      {});
  CHECK_FALSE(result.ops[4].firstInput("out_size"));
  CHECK(result.ops[4].firstInput("size_tensor"));
}

TEST_CASE("a persistable `data` op becomes a parameter", "[fix-target]") {
  const std::string program = sketchPir(kPirInput + R"(
      data -> 2:float32[1] | name='t' shape=dims:[1] dtype=dtype:float32 place=place persistable
      add 1 2 -> 3:float32[2,4,2,2]
      fetch 3 -> 4:float32[2,4,2,2] | name='y' col=0)");
  const Program result = fixedProgram(program, {"--target", "paddle@3.3"});
  CHECK(result.ops[1].type == "builtin.parameter");
  CHECK(result[result.ops[2].reads[1]].displayName() == "t");
}

TEST_CASE("what the default predictor fails on in the shared faults is fixable",
          "[shared][fix-target]") {
  if (!sharedIsPresent()) return;
  for (const std::string name :
       {"exports/mobilenet-v1-ptq", "faults/loop-constant-counter", "faults/nan-constant",
        "faults/persistable-data", "faults/float16-flatten"}) {
    INFO(name);
    TempFolder out;
    const auto before =
        runCli({"check", sharedPath(name), "--target", "paddle@3.3", "--format", "json"}).json();
    for (const auto& found : before["files"][0]["diagnostics"])
      CHECK((found["severity"] != "error" || found["fixable"] == true));
    REQUIRE(
        runCli({"fix", sharedPath(name), "--target", "paddle@3.3", "-o", out.path()}).exitCode ==
        0);
    CHECK(runCli({"check", out.path(), "--target", "paddle@3.3"}).exitCode == 0);
  }
}

TEST_CASE("PIR gets the version and the attribute types of an older Paddle 3", "[fix-target]") {
  const Program result = fixedProgram(
      sketchPir(
          R"(
      data -> 1:float32[-1,4,2,2] | name='x' shape=dims:[-1,4,2,2] dtype=dtype:float32 place=place
      full_int_array -> 2:int64[2] | value=[2L,2L] dtype=dtype:int64 place=place
      pool2d 1 2 -> 3:float32[-1,4,1,1] | strides=[2L,2L] paddings=[0L,0L] ceil_mode=false )"
          R"(exclusive=true data_format='NCHW' pooling_type='max' global_pooling=false adaptive=false )"
          R"(padding_algorithm='EXPLICIT'
      fetch 3 -> 4:float32[-1,4,1,1] | name='y' col=0)"),
      {"--target", "paddle@3.0"});
  CHECK(result.version == 1);
  CHECK(result.ops[2].attribute("strides")->type == AttributeType::Ints);
}

}  // namespace
}  // namespace proglint::testing
