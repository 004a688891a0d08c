// Paddle 2.6.2 or 3.3.1 ran, or failed on, a program of each kind.
#include <fmt/format.h>

#include "testing/catch.h"
#include "testing/run_cli.h"
#include "testing/sketch.h"

namespace proglint::testing {
namespace {

std::string afterInput(std::string_view ops) {
  return sketchPir(fmt::format(
      "data -> 1:float32[2] | name='x' shape=dims:[2] dtype=dtype:float32 place=place\n{}", ops));
}

std::string writtenByPaddle2(std::string_view notation) {
  return sketch(notation) + "version { version: 2006002 }";
}

TEST_CASE("PIR frees a value early if one op takes both its shape and its data", "[rules]") {
  const auto findings = [](std::string_view ops) {
    return findingsIn(afterInput(fmt::format("sin 1 -> 2:float32[2]\n{}", ops)), "use-after-free");
  };
  CHECK(findings("reduce_as 2 2 -> 3:float32[2]") == Lines{"error at block 0, op 2: %2"});
  CHECK(findings("reduce_as 2 1 -> 3:float32[2]").empty());
  CHECK(findings("reduce_as 2 2 -> 3:float32[2]\nadd 2 3 -> 4:float32[2]").empty());
}

TEST_CASE("an optimizer cannot be given an absent result as its master weights", "[rules]") {
  const auto findings = [](int master) {
    return findingsIn(afterInput(fmt::format(R"(
        p -> 2:float32[2] | w
        p -> 3:float32[] | rate
        sgd_ 2 3 1 0 -> 4:float32[2] 5:null | multi_precision=false
        sgd_ 2 3 1 {} -> 6:float32[2] 7:null | multi_precision=false)",
                                             master)),
                      "wrong-variable-kind");
  };
  CHECK(findings(0).empty());
  CHECK(findings(5).size() == 1);
}

TEST_CASE("a stack has three results, and takes no absent value", "[rules]") {
  const auto findings = [](std::string_view ops) {
    return findingsIn(afterInput(ops), "shape-conflict");
  };
  const std::string stack = "cf.stack_create -> 2:null 3:null 4:null\n";
  CHECK(findings(stack + "cf.tuple_push 3 1").empty());
  CHECK(findings("cf.stack_create -> 2:null").size() == 1);
}

TEST_CASE("an exported list has as many operands as it declares", "[rules]") {
  const auto findings = [](std::string_view operands) {
    return findingsIn(afterInput(fmt::format("builtin.combine {} -> 2:vec:float32[2]+float32[2]\n"
                                             "add_n 2 -> 3:float32[2]\n"
                                             "fetch 3 -> 4:float32[2] | name='y' col=0",
                                             operands)),
                      "shape-conflict");
  };
  CHECK(findings("1 1").empty());
  CHECK(findings("1 1 1").size() == 1);
}

TEST_CASE("an exported list needs its member's rank, and one axis that agrees", "[rules]") {
  const auto findings = [](std::string_view listed) {
    return findingsIn(sketchPir(fmt::format(R"(
        data -> 1:float32[2,3] | name='x' shape=dims:[2,3] dtype=dtype:float32 place=place
        builtin.combine 1 -> 2:vec:float32{}
        add_n 2 -> 3:float32[2,3]
        fetch 3 -> 4:float32[2,3] | name='y' col=0)",
                                            listed)));
  };
  CHECK(findings("[2,4]").empty());
  CHECK(findings("[3,4]").size() == 1);
  CHECK(findings("[2,3,1]").size() == 1);
}

TEST_CASE("a loop must agree with the shape that the predictor gives a linear layer", "[rules]") {
  const auto findings = [](std::string_view input) {
    return findingsIn(sketchPir(fmt::format(R"(
        p -> 1:float32[6,6] | w
        p -> 2:float32[6] | b
        data -> 3:float32[{0}] | name='x' shape=dims:[{0}] dtype=dtype:float32 place=place
        data -> 4:bool[1] | name='c' shape=dims:[1] dtype=dtype:bool place=place
        matmul 3 1 -> 5:float32[-1,6] | transpose_x=false transpose_y=false
        add 5 2 -> 6:float32[-1,6]
        while 4 6 -> 7:float32[-1,6]
        {{ -1:float32[-1,6]
        logical_not 4 -> 8:bool[1]
        cf.yield 8 -1
        }}
        fetch 7 -> 9:float32[-1,6] | name='y' col=0)",
                                            input)),
                      "shape-conflict");
  };
  CHECK(findings("-1,6").empty());
  CHECK(findings("1,-1,6") == Lines{"error at block 0, op 6: %6"});
}

TEST_CASE("each side of a PIR branch must yield the type that its reader is chosen by", "[rules]") {
  const auto findings = [](std::string_view type, std::string_view reader) {
    return findingsIn(afterInput(fmt::format(R"(
        data -> 2:bool[1] | name='c' shape=dims:[1] dtype=dtype:bool place=place
        cast 1 -> 3:{0}[2] | dtype=dtype:{0}
        if 2 -> 4:float32[2]
        {{
        cf.yield 1
        }}
        {{
        cf.yield 3
        }}
        {1})",
                                             type, reader)),
                      "dtype-conflict");
  };
  CHECK(findings("float32", "abs 4 -> 5:float32[2]").empty());
  CHECK(findings("int64", "").empty());
  CHECK(findings("int64", "abs 4 -> 5:float32[2]") == Lines{"error at block 0, op 3: %4"});
}

TEST_CASE("PIR's layer norm refuses a large epsilon too", "[rules]") {
  const auto findings = [](std::string_view epsilon) {
    return findingsIn(sketchPir(fmt::format(R"(
        data -> 1:float32[2,4] | name='x' shape=dims:[2,4] dtype=dtype:float32 place=place
        layer_norm 1 0 0 -> 2:float32[2,4] 3:float32[2] 4:float32[2] | begin_norm_axis=1 epsilon={})",
                                            epsilon)),
                      "bad-attribute");
  };
  CHECK(findings("0.001").empty());
  CHECK(findings("0.01").size() == 1);
}

TEST_CASE("PIR fuses a linear layer only if the declared inner sizes agree", "[rules]") {
  const auto errors = [](std::string_view declared, std::string_view before = "sin 3") {
    return findingsIn(sketchPir(fmt::format(R"(
        p -> 1:float32[6,6] | w
        p -> 2:float32[6] | b
        data -> 3:float32[2,6] | name='x' shape=dims:[2,6] dtype=dtype:float32 place=place
        {} -> 4:float32{}
        matmul 4 1 -> 5:float32[2,6] | transpose_x=false transpose_y=false
        add 5 2 -> 6:float32[2,6]
        fetch 6 -> 7:float32[2,6] | name='y' col=0)",
                                            before, declared)));
  };
  CHECK(errors("[1,2,6]",
               "transpose 3 -> 8:float32[6,2] | perm=[1,0]\n"
               "full_int_array -> 9:int64[2] | value=[2L,6L] dtype=dtype:int64 place=place\n"
               "reshape 8 9")
            .empty());
  CHECK(errors("[1,2,6]").size() == 1);
  CHECK(errors("[2,6,1]").empty());
}

TEST_CASE("an output that the op does not declare is never written", "[rules]") {
  const auto findings = [](std::string_view op) {
    return findingsIn(writtenByPaddle2(fmt::format(R"(
        var x,top float32[4]
        var at,y int64[4]
        feed x 0
        {} X=x -> Out=top Indices=at | k=4
        abs X=at -> Out=y
        fetch y 0)",
                                                   op)),
                      "read-before-write");
  };
  CHECK(findings("top_k_v2").empty());
  CHECK(findings("relu") == Lines{"error at block 0, op 2: at"});
}

TEST_CASE("a loop's gradient needs what the loop keeps for it", "[rules]") {
  const auto findings = [](std::string_view forward, std::string_view backward,
                           std::string_view rule, std::string_view scopes = "s") {
    return findingsIn(sketch(fmt::format(R"(
        var x,g float32[2]
        var c bool[1]
        var s scopes
        while X=x Condition=c -> Out=c StepScopes=s | sub_block=#1 {}
        while_grad X=x Out=c StepScopes={} -> X@GRAD=@EMPTY@ | sub_block=#2 original_output_grad=['g'] is_test=false {}
        block 0
        logical_not X=c -> Out=c
        block 0 1)",
                                         forward, scopes, backward)),
                      rule);
  };
  CHECK(findings("is_test=false", "", "unpaired-gradient-op").empty());
  CHECK(findings("is_test=true", "", "unpaired-gradient-op").size() == 1);
  CHECK(findings("", "skip_eager_deletion_vars=['x']", "bad-attribute").empty());
  CHECK(findings("", "skip_eager_deletion_vars=[1.0]", "bad-attribute").size() == 1);
  CHECK(findings("", "", "dtype-conflict").empty());
  CHECK(findings("", "", "dtype-conflict", "x").size() == 1);
}

TEST_CASE("a step's gradient may be declared in either block of its loop", "[rules]") {
  const auto findings = [](std::string_view inForward, std::string_view inBackward) {
    return findingsIn(sketch(fmt::format(R"(
        var x,g,total float32[2]
        var c bool[1]
        var s scopes
        while X=x Condition=c -> Out=c StepScopes=s | sub_block=#1
        while_grad X=x Out=c StepScopes=s -> X@GRAD=total | sub_block=#2 original_output_grad=['g']
        block 0
        {}
        logical_not X=c -> Out=c
        block 0 1
        {})",
                                         inForward, inBackward)),
                      "unpaired-gradient-op");
  };
  CHECK(findings("", "var x@GRAD float32[2]").empty());
  CHECK(findings("var x@GRAD float32[2]", "").empty());
  CHECK(findings("", "").size() == 1);
}

TEST_CASE("PIR's batch norm needs its fixed statistics as vectors", "[rules]") {
  const auto findings = [](std::string_view variance) {
    return findingsIn(sketchPir(fmt::format(R"(
        data -> 1:float32[2,4] | name='x' shape=dims:[2,4] dtype=dtype:float32 place=place
        p -> 2:float32[4] | mean
        p -> 3:float32{} | variance
        batch_norm 1 2 3 2 2 -> 4:float32[2,4] 5:null 6:null 7:null 8:null 9:null | is_test=true momentum=0.9 epsilon=0.00001 data_format='NCHW' use_global_stats=true trainable_statistics=false)",
                                            variance)),
                      "shape-conflict");
  };
  CHECK(findings("[4]").empty());
  CHECK(findings("[1,4]").size() == 1);
}

TEST_CASE("Python refuses a parameter with a dynamic size", "[rules]") {
  const auto findings = [](std::string_view declaration) {
    return findingsIn(
        sketch(fmt::format("var w float32{}\nvar y float32[-1]\nrelu X=w -> Out=y", declaration)),
        "shape-conflict");
  };
  CHECK(findings("[-1] parameter").size() == 1);
  CHECK(findings("[-1] persistable").empty());
  CHECK(findings("[2] parameter").empty());
}

TEST_CASE("the predictor's patterns go by the type that a ProgramDesc computes", "[targets]") {
  const auto findings = [](std::string_view input) {
    return findingsIn(sketch(fmt::format(R"(
        var x {}[2]
        var h,s,y float64[2]
        feed x 0
        sin X=x -> Out=h
        elementwise_add X=h Y=h -> Out=s
        sigmoid X=s -> Out=y
        fetch y 0)",
                                         input)),
                      "default-predictor", {"--target", "paddle@2.6"});
  };
  CHECK(findings("float32").empty());
  CHECK(findings("float64").size() == 1);
}

}  // namespace
}  // namespace proglint::testing
