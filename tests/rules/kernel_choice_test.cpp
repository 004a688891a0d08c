// Which kernel Paddle picks, and what a release does not know. Each kind was run in Paddle.
#include <fmt/format.h>

#include "testing/catch.h"
#include "testing/run_cli.h"
#include "testing/sketch.h"

namespace proglint::testing {
namespace {

/// Values 1 and 2 are inputs of these types.
std::string withInputs(std::string_view first, std::string_view second, std::string_view ops) {
  return sketchPir(
      fmt::format("data -> 1:{0}[2] | name='a' shape=dims:[2] dtype=dtype:{0} place=place\n"
                  "data -> 2:{1}[2] | name='b' shape=dims:[2] dtype=dtype:{1} place=place\n{2}",
                  first, second, ops));
}

bool fails(const std::string& program, std::string_view rule, const std::string& target) {
  const Lines found = findingsIn(program, rule, {"--target", target});
  return !found.empty() && found.front().starts_with("error");
}

TEST_CASE("some PIR ops convert their first operand, and the others refuse it", "[rules]") {
  for (const char* op : {"subtract 1 2 -> 3:float32[2]", "less_than 1 2 -> 3:bool[2]"})
    CHECK(findingsIn(withInputs("int64", "float32", op)).empty());
  CHECK(findingsIn(withInputs("int64", "float32", "add 1 2 -> 3:float32[2]")).size() == 1);
}

TEST_CASE("a stale PIR type is an error only where it chooses a kernel", "[rules]") {
  const auto errors = [](std::string_view reader) {
    return findingsIn(
               withInputs("float32", "float32", fmt::format("sin 1 -> 3:float64[2]\n{}", reader)))
        .size();
  };
  CHECK(errors("add 3 2 -> 4:float32[2]") == 1);
  CHECK(errors("add 2 3 -> 4:float32[2]") == 0);
  CHECK(errors("maximum 2 3 -> 4:float32[2]") == 1);
  CHECK(errors("maximum 3 2 -> 4:float32[2]") == 0);
  CHECK(errors("flatten 3 -> 4:float32[2] | start_axis=0 stop_axis=0") == 0);
}

TEST_CASE("the plain executor has no 8-bit kernel of oneDNN", "[rules][targets]") {
  const std::string bytes = withInputs("uint8", "uint8", "multiply 1 2 -> 3:uint8[2]");
  CHECK(fails(bytes, "no-kernel", "paddle@3.3:plain"));
  const auto product = [](std::string_view attributes) {
    return sketch(fmt::format("var x,y uint8[2]\nelementwise_mul X=x Y=x -> Out=y{}", attributes));
  };
  CHECK(fails(product(""), "no-kernel", "paddle@2.6:plain"));
  CHECK(!fails(product(" | use_mkldnn=true"), "no-kernel", "paddle@2.6:plain"));
}

TEST_CASE("a member of a PIR list chooses a kernel by the list's type", "[rules][targets]") {
  const auto lacksKernel = [](std::string_view type) {
    const std::string ops = fmt::format(
        "builtin.combine 1 -> 3:vec:{}[2]\n"
        "builtin.split 3 -> 4:float16[2]\n"
        "softmax 4 -> 5:float16[2] | axis=0",
        type);
    return fails(withInputs(type, type, ops), "no-kernel", "paddle@3.3:plain");
  };
  CHECK(lacksKernel("float16"));
  CHECK(!lacksKernel("float32"));
}

TEST_CASE("a ProgramDesc's kernel goes by what the tensor holds", "[rules][targets]") {
  const auto program = [](std::string_view input) {
    return sketch(fmt::format(
        "var x {}[2]\nvar h,y float16[2]\nfeed x 0\nassign X=x -> Out=h\nsoftmax X=h -> Out=y",
        input));
  };
  CHECK(fails(program("float16"), "no-kernel", "paddle@2.6:plain"));
  CHECK(!fails(program("float32"), "no-kernel", "paddle@2.6:plain"));
}

TEST_CASE("the gradient of a real part goes by its complex result", "[rules][targets]") {
  CHECK(!fails(withInputs("float32", "float32", "real_grad 1 -> 3:complex64[2]"), "no-kernel",
               "paddle@3.3:plain"));
}

TEST_CASE("neither a result nor a count chooses a ProgramDesc's kernel", "[rules][targets]") {
  const std::string op =
      GENERATE("where_index Condition=x -> Out=i", "unique X=x -> Out=y Index=i | dtype=3",
               "einsum Operands=x -> Out=y InnerCache=f XShape=f | equation='i->i'",
               "linspace Start=x Stop=x Num=n -> Out=y | dtype={1}");
  const auto lacksKernel = [&](std::string_view type, int code) {
    const std::string notation =
        "var x,y {0}[1]\nvar i int64[-1,1]\nvar f float32[1]\nvar n int32[1]\n" + op;
    return fails(sketch(fmt::format(fmt::runtime(notation), type, code)), "no-kernel",
                 "paddle@3.3:plain");
  };
  CHECK(lacksKernel("float16", 4));
  CHECK(!lacksKernel("float32", 5));
}

TEST_CASE("an attribute that an older release ignores is an error unless it is the default",
          "[rules][targets]") {
  const auto program = [](std::string_view op) {
    return sketch(fmt::format("var x,y float32[2]\n{}", op)) + "version { version: 3003001 }";
  };
  for (const char* op :
       {"thresholded_relu X=x -> Out=y | value=0.5", "round X=x -> Out=y | decimals=2",
        "cumprod X=x -> Out=y | dim=0 reverse=true"}) {
    CHECK(fails(program(op), "runtime-too-old", "paddle@2.6"));
    CHECK(!fails(program(op), "runtime-too-old", "paddle@3.0"));
  }
  CHECK(!fails(program("thresholded_relu X=x -> Out=y | value=0.0"), "runtime-too-old",
               "paddle@2.6"));
}

TEST_CASE("a ProgramDesc's passes trip over an unread constant and a shared product",
          "[rules][targets]") {
  const auto trips = [](std::string_view ops) {
    const std::string program = sketch(fmt::format(
        "var x,y,z,k float32[2,2]\nvar w float32[2,2] persistable\nfeed x 0\n{}\nfetch y 0", ops));
    CHECK(!fails(program, "default-predictor", "paddle@2.6:plain"));
    return fails(program, "default-predictor", "paddle@2.6");
  };
  const std::string constant = "fill_constant -> Out=k | shape=[2L,2L] dtype=5 value=1.0\n";
  CHECK(trips(constant + "relu X=x -> Out=y"));
  CHECK(trips(constant + constant + "elementwise_add X=x Y=k -> Out=y"));
  CHECK(!trips(constant + "elementwise_add X=x Y=k -> Out=y"));
  const std::string scaled =
      "matmul_v2 X=x Y=w -> Out=z\nscale X=z -> Out=k | scale=2.0 bias=0.0\n";
  CHECK(trips(scaled + "elementwise_add X=z Y=k -> Out=y"));
  CHECK(!trips(scaled + "elementwise_add X=x Y=k -> Out=y"));
}

TEST_CASE("oneDNN's ProgramDesc kernels fail on some ops that the executor runs", "[targets]") {
  const auto trips = [](std::string_view op) {
    const std::string program = sketch(fmt::format(
        "var x,y,z float32[2,4]\nvar a,b,m,v float32[4] persistable\nfeed x 0\n{}\nfetch y 0", op));
    CHECK(!fails(program, "default-predictor", "paddle@2.6:plain"));
    return fails(program, "default-predictor", "paddle@2.6");
  };
  const std::string rest = " Mean=m Variance=v -> Y=y MeanOut=m VarianceOut=v | is_test=true";
  CHECK(!trips("batch_norm X=x Scale=a Bias=b" + rest));
  CHECK(trips("batch_norm X=x Scale=a" + rest));
  CHECK(trips("batch_norm X=x Bias=b" + rest));
  CHECK(!trips("split X=x -> Out=y,z | num=0 sections=[1,3] axis=1"));
  CHECK(trips("split X=x -> Out=y,z | num=0 sections=[1,3] axis=-1"));
  CHECK(!trips("layer_norm X=x Scale=a Bias=b -> Y=y"));
  CHECK(trips("layer_norm X=x Scale=a Bias=b,b -> Y=y"));
}

TEST_CASE("a fused linear layer goes by its input's declared axes", "[rules]") {
  const auto findings = [](std::string_view declared) {
    return findingsIn(sketch(fmt::format(R"(
        var x float32[4]
        var h,p,y float32{}
        var w float32[4,4] persistable
        var b float32[4] persistable
        feed x 0
        relu X=x -> Out=h
        matmul_v2 X=h Y=w -> Out=p | trans_x=false trans_y=false
        elementwise_add X=p Y=b -> Out=y
        fetch y 0)",
                                         declared)),
                      "shape-conflict");
  };
  CHECK(findings("[4]").empty());
  CHECK(findings("[-1,4]") == Lines{"error at block 0, op 1: h"});
}

}  // namespace
}  // namespace proglint::testing
