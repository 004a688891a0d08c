// Each program here is of a kind that was run in Paddle 2.6.2 or 3.3.1.
#include <nlohmann/json.hpp>

#include "support/contains.h"
#include "testing/catch.h"
#include "testing/paths.h"
#include "testing/run_cli.h"
#include "testing/sketch.h"
#include "testing/weights_files.h"

namespace proglint::testing {
namespace {

const std::string kPirInputs = R"(
    data -> 1:float32[2] | name='x' shape=dims:[2] dtype=dtype:float32 place=place
    data -> 2:bool[] | name='c' shape=dims:[] dtype=dtype:bool place=place
)";

Lines findingsInPir(const std::string& ops, std::string_view rule) {
  return findingsIn(sketchPir(kPirInputs + ops), rule);
}

std::string withReplaced(std::string text, std::string_view from, std::string_view to) {
  return text.replace(text.find(from), from.size(), to);
}

TEST_CASE("a NaN attribute loads only in the spelling that Paddle does not write", "[rules]") {
  const std::string text = sketchPir(kPirInputs + "leaky_relu 1 -> 3:float32[2] | extra=0.5");
  const CliResult written =
      runCli({"check", "-"}, withReplaced(text, R"("D":0.5)", R"("VD":"NaN")"));
  CHECK(hasSubstring(written.out, "attribute `extra` is NaN"));
  CHECK(hasSubstring(written.out, R"("VD":"NAN")"));
  CHECK(findingsIn(withReplaced(text, R"("D":0.5)", R"("VD":"NAN")"), "corrupt-program").empty());
}

TEST_CASE("a PIR list attribute has one type of element", "[rules]") {
  const std::string op = "transpose 1 -> 3:float32[2] | perm=";
  CHECK(findingsInPir(op + "[0,0L]", "bad-attribute") == Lines{"error at block 0, op 2"});
  CHECK(findingsInPir(op + "[0]", "bad-attribute").empty());
}

TEST_CASE("lists and regions hold what is taken from them", "[rules]") {
  const std::string list = "builtin.combine 1 -> 3:vec:float32[2]\n";
  CHECK(findingsInPir(list + "builtin.split 3 -> 4:float32[2]", "bad-region").empty());
  for (const char* ops :
       {"builtin.split 3 -> 4:float32[2] 5:float32[2]", "builtin.slice 3 -> 4:float32[2] | index=1",
        "while 2 0 -> 4:float32[2]\n{ -1:float32[2]\ncf.yield 2 -1\n}",
        "while 2 1 -> 4:float32[2]\n{ -1:float32[2]\ncf.yield 2 3\n}",
        "if 2 -> 4:float32[2]\n{\ncf.yield 0\n}\n{\ncf.yield 1\n}\nsin 4 -> 5:float32[2]"}) {
    INFO(ops);
    CHECK(findingsInPir(list + ops, "bad-region") == Lines{"error at block 0, op 3"});
  }
}

TEST_CASE("a PIR export keeps its stored values in parameters of the top block", "[rules]") {
  const std::string fetch = "\nfetch 3 -> 9:float32[2] | name='y' col=0";
  for (const char* ops :
       {"data -> 3:float32[2] | name='w' shape=dims:[2] dtype=dtype:float32 place=place "
        "persistable",
        "if 2 -> 3:float32[2]\n{\np -> 4:float32[2] | w\ncf.yield 4\n}\n{\ncf.yield 1\n}"}) {
    INFO(ops);
    TempFolder folder;
    const std::string path = folder.write("m.json", sketchPir((kPirInputs + ops).append(fetch)));
    folder.write("m.pdiparams", floatRecord({2}, {1, 2}));
    CHECK(hasSubstring(runCli({"check", path}).out, "error[bad-interface]"));
    CHECK(hasSubstring(runCli({"check", path, "--no-weights"}).out, "warning[bad-interface]"));
  }
}

TEST_CASE("PIR operands that no kernel reads are found, and unknown ops are named", "[rules]") {
  const std::string sizes = R"(
      data -> 3:float32[1,1,2,2] | name='image'
      data -> 4:int32[2] | name='size'
      builtin.combine 4 -> 5:vec:int32[2]
  )";
  const auto unused = [&](const std::string& operands) {
    return findingsInPir(
        sizes + "nearest_interp 3 " + operands +
            R"( 0 -> 6:float32[1,1,-1,-1] | )"
            "data_format='NCHW' out_d=-1 out_h=-1 out_w=-1 scale=[] interp_method='nearest' "
            "align_corners=false align_mode=0",
        "unused-input");
  };
  CHECK(unused("4 5") == Lines{"warning at block 0, op 5: size"});
  CHECK(unused("4 0").empty());
  CHECK(hasSubstring(runCli({"check", "-"}, sketchPir(kPirInputs + "custom_op.mine 1")).out,
                     "`custom_op.mine`;"));
}

TEST_CASE("an old gradient kernel reads only the slots that Paddle gives it", "[rules]") {
  const std::string op = "var x,g,h float32[2,2]\ntop_k_grad X=x Indices=g Out@GRAD=g ";
  CHECK(findingsIn(sketch(op + "Mask=x -> X@GRAD=h"), "unused-input").size() == 1);
  CHECK(findingsIn(sketch(op + "-> X@GRAD=h"), "unused-input").empty());
}

TEST_CASE("what the exporter leaves behind is a note, and the author's dead work a warning",
          "[rules]") {
  const std::string fetch = "\nfetch 1 -> 9:float32[2] | name='y' col=0";
  CHECK(findingsInPir("shape64 1 -> 3:int64[1]" + fetch, "dead-op") ==
        Lines{"note at block 0, op 2: %3"});
  CHECK(findingsInPir("erf 1 -> 3:float32[2]" + fetch, "dead-op") ==
        Lines{"warning at block 0, op 2: %3"});
}

TEST_CASE("a ProgramDesc kernel needs what it was seen to need", "[rules]") {
  const auto errors = [](const std::string& op) {
    return findingsIn(sketch("var x,y float32[2,4,3,3]\nvar m,v float32[2,2]\n" + op));
  };
  CHECK(errors("group_norm X=x -> Y=y Mean=m Variance=v | groups=2").empty());
  CHECK(errors("group_norm X=x -> Y=y Variance=v | groups=2").size() == 1);
  CHECK(errors("concat X=x,@EMPTY@ -> Out=y").size() == 1);
  CHECK(errors("relu X= X=x -> Out=y").empty());
  CHECK(errors("leaky_relu X=x -> Out=y | use_cudnn='no'").empty());
  CHECK(errors("softmax X=x -> Out=y | use_cudnn='no'").size() == 1);
}

TEST_CASE("an XShape holds no data, and a sum needs one input that does", "[rules]") {
  const auto findings = [](const std::string& ops) {
    return findingsIn(sketch("var x,y,z,s,late float32[2]\nfeed x 0\n" + ops + "\nfetch z 0"),
                      "read-before-write");
  };
  const std::string reshape = "reshape2 X=x -> Out=y XShape=s | shape=[2]\n";
  CHECK(findings(reshape + "relu X=s -> Out=z") == Lines{"error at block 0, op 2: s"});
  CHECK(findings(reshape + "relu X=y -> Out=z").empty());
  // Paddle 2.6.2 fetches the residuals of a square system as a tensor with no elements.
  CHECK(findingsIn(sketch("var x,y,z,r,s float32[2,2]\nfeed x 0\n"
                          "lstsq X=x Y=x -> Solution=y Residuals=z Rank=r SingularValues=s | "
                          "driver='gelsd'\nfetch z 0"),
                   "read-before-write")
            .empty());
  CHECK(findings("sum X=late -> Out=z") == Lines{"error at block 0, op 1: late"});
  CHECK(findings("sum X=x,late -> Out=z") == Lines{"warning at block 0, op 1: late"});
}

TEST_CASE("no op stands between the feed ops", "[rules]") {
  const auto findings = [](const std::string& ops) {
    return findingsIn(sketch("var x,y,z float32[2]\nfeed x 0\n" + ops + "\nfetch z 0"),
                      "bad-interface");
  };
  CHECK(findings("relu X=x -> Out=z\nfeed y 1") == Lines{"error at block 0, op 1"});
  CHECK(findings("feed y 1\nrelu X=x -> Out=z").empty());
}

TEST_CASE("nothing reads the result of a fetch op", "[rules]") {
  const auto findings = [](int operand) {
    return findingsInPir(fmt::format("p -> 5:float32[2] | w\nadd 1 5 -> 6:float32[2]\n"
                                     "fetch 6 -> 3:float32[2] | name='y' col=0\n"
                                     "fetch {} -> 4:float32[2] | name='z' col=1",
                                     operand),
                         "bad-interface");
  };
  CHECK(findings(3) == Lines{"error at block 0, op 4: y"});
  CHECK(findings(6).empty());
}

TEST_CASE("only the predictor needs an embedding's `sparse`", "[rules]") {
  const std::string lookup = R"(
      p -> 3:float32[5,2] | w
      cast 1 -> 4:int64[2] | dtype=dtype:int64
      embedding 4 3 -> 5:float32[2,2] | padding_idx=-1L
  )";
  CHECK(findingsInPir(lookup + "fetch 5 -> 6:float32[2,2] | name='y' col=0", "bad-attribute")
            .size() == 1);
  CHECK(findingsInPir(lookup + "sgd_ 3 1 5 0 -> 6:float32[5,2] 7:null | multi_precision=false",
                      "bad-attribute")
            .empty());
}

TEST_CASE("a master copy that an optimizer does not use may be written later", "[rules]") {
  const auto findings = [](bool uses) {
    return findingsInPir(
        fmt::format(
            "p -> 3:float32[2] | w\nsgd_ 3 1 1 4 -> 4:float32[2] 5:null | multi_precision={}",
            uses),
        "read-before-write");
  };
  CHECK(findings(false).empty());
  CHECK(findings(true).size() == 1);
}

TEST_CASE("PIR's stack takes one tensor in place of a list", "[rules]") {
  CHECK(findingsInPir("stack 1 -> 3:float32[1,2] | axis=0", "dtype-conflict").empty());
}

TEST_CASE("PIR takes any number as a position in an array", "[rules]") {
  CHECK(findingsInPir(R"(
      full -> 3:float32[1] | shape=dims:[1] value=0.0 dtype=dtype:float32 place=place
      create_array -> 4:array:float32[2] | dtype=dtype:float32
      array_length 4 -> 5:int64[1]
      array_write_ 4 1 5 -> 6:array:float32[2]
      array_read 4 3 -> 7:float32[2])",
                      "dtype-conflict")
            .empty());
}

TEST_CASE("a stack is no condition", "[rules]") {
  const auto findings = [](int condition) {
    return findingsInPir(fmt::format("cf.stack_create -> 3:stack 4:stack 5:stack\nwhile {}\n{{\n"
                                     "logical_not 2 -> 6:bool[]\ncf.yield 6\n}}",
                                     condition),
                         "dtype-conflict");
  };
  CHECK(findings(3).size() == 1);
  CHECK(findings(2).empty());
}

TEST_CASE("a Paddle target lacks the custom ops that the config does not list", "[rules]") {
  const std::string text = sketchPir(kPirInputs + "custom_op.mine 1");
  CHECK(findingsIn(text, "unknown-op") == Lines{"warning at block 0, op 2"});
  CHECK(findingsIn(text, "unknown-op", {"--target", "paddle@3.3"}) ==
        Lines{"error at block 0, op 2"});
}

TEST_CASE("what Paddle never looks at gives no error", "[rules]") {
  CHECK(findingsInPir("fetch 1 -> 3:float32[2] | name='y' col=0\n"
                      "fetch 1 -> 4:float32[2] | name='y' col=0",
                      "bad-interface")
            .empty());
  CHECK(findingsIn(sketch(R"(
      var x,y,late float32[2]
      feed x 0
      fill_any_like X=x Stray=late -> Out=y
      fetch y 0)"))
            .empty());
}

TEST_CASE("a dropout with no mask drops nothing", "[rules]") {
  const auto findings = [](const std::string& mask) {
    return findingsIn(sketch(R"(
        var x,y float32[2]
        var m uint8[2]
        var c bool[1] persistable
        var s scopes
        feed x 0
        conditional_block Cond=c Input=x -> Out=y Scope=s | sub_block=#1
        fetch y 0
        block 0
        dropout X=x -> Out=y )" +
                             mask + "| is_test=false"),
                      "train-mode-op");
  };
  CHECK(findings("Mask=m ") == Lines{"error at block 1, op 0"});
  CHECK(findings("") == Lines{"warning at block 1, op 0"});
}

}  // namespace
}  // namespace proglint::testing
