// The expected verdicts are Paddle 2.6.2's on the same edits of a training program.
#include "testing/catch.h"
#include "testing/run_cli.h"
#include "testing/sketch.h"

namespace proglint::testing {
namespace {

Lines findingsOfGradientOp(const std::string& op, std::string_view rule) {
  return findingsIn(sketch("var x,y,dz,dx float32[2,2]\n" + op), rule,
                    {"--partial", "--paddle", "2.6"});
}

TEST_CASE("a gradient op needs the attributes that its kernel takes", "[schema]") {
  const std::string product = "matmul_v2_grad X=x Y=y Out@GRAD=dz -> X@GRAD=dx | trans_y=false";
  const Lines refused{"error at block 0, op 0"};
  CHECK(findingsOfGradientOp(product + " trans_x=false", "bad-attribute").empty());
  CHECK(findingsOfGradientOp(product, "bad-attribute") == refused);
  CHECK(findingsOfGradientOp(product + " trans_x='no'", "bad-attribute") == refused);

  // This one is read to choose the kernel.
  const std::string mean =
      "reduce_mean_grad X=x Out@GRAD=dz -> X@GRAD=dx | dim=[0] keep_dim=true reduce_all=false";
  CHECK(findingsOfGradientOp(mean + " out_dtype=-1", "bad-attribute").empty());
  CHECK(findingsOfGradientOp(mean, "bad-attribute") == refused);
}

TEST_CASE("the gradient ops of an earlier release get one warning for each type", "[schema]") {
  const std::string op = "matmul_v2_grad X=x Y=x Out@GRAD=x -> X@GRAD=dx | trans_y=false\n";
  const std::string program = sketch("var x,dx float32[2,2]\n" + op + op);
  const auto writtenBy = [&](const std::string& version) {
    return findingsIn(program + "version { version: " + version + " }", "bad-attribute",
                      {"--partial"});
  };
  CHECK(writtenBy("2001000") == Lines{"warning at block 0, op 0"});
  CHECK(writtenBy("2006002") == Lines{"error at block 0, op 0", "error at block 0, op 1"});
}

TEST_CASE("a gradient op ignores the rest of its forward op's attributes", "[schema]") {
  CHECK(findingsOfGradientOp(
            "flatten_contiguous_range_grad XShape=x Out@GRAD=dz -> X@GRAD=dx | stop_axis=3.0",
            "bad-attribute")
            .empty());
}

TEST_CASE("a gradient op refuses a second variable only where it counts them", "[schema]") {
  const auto sum = [](const std::string& inputs) {
    return findingsOfGradientOp("elementwise_add_grad " + inputs + " -> X@GRAD=dx | axis=-1",
                                "extra-argument");
  };
  CHECK(sum("X=x Y=y Out@GRAD=dz,dz") == Lines{"error at block 0, op 0: dz"});
  CHECK(sum("X=x,x Y=y Out@GRAD=dz").empty());
}

}  // namespace
}  // namespace proglint::testing
