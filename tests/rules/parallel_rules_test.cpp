#include <nlohmann/json.hpp>

#include "testing/catch.h"
#include "testing/run_cli.h"
#include "testing/sketch.h"

namespace proglint::testing {
namespace {

/// Each as "rule op variable", then each skipped rule as "skipped rule".
Lines exchangeFindings(const std::string& program) {
  const auto file = runCli({"parallel", "-", "--format", "json"}, program).json()["files"][0];
  Lines found;
  for (const auto& each : file["diagnostics"]) {
    found.push_back(each["rule"].get<std::string>() + " " + each["op"].dump() + " " +
                    (each["variable"].is_null() ? "-" : each["variable"].get<std::string>()));
  }
  for (const auto& each : file["skipped"])
    found.push_back("skipped " + each["rule"].get<std::string>());
  return found;
}

/// Op 0 computes the gradients g and h of w and v. After `steps`, two ops update from them.
Lines exchangeOf(const std::string& steps, const std::string& subBlock = "") {
  return exchangeFindings(sketch(R"(
    var w,v float32[4] persistable parameter
    var merged,startupBuffer float32[4] persistable
    var g,h,part,x,fused float32[4]
    var half float16[4]
    var lr,norm,count float32[1]
    var flag bool[1]
    mul_grad X=x -> X@GRAD=g Y@GRAD=h
  )" + steps + R"(
    sgd Param=w Grad=g LearningRate=lr -> ParamOut=w
    sgd Param=v Grad=h LearningRate=lr -> ParamOut=v
  )" + subBlock));
}

std::string allReduceOf(const std::string& name, int ring = 0) {
  return "c_allreduce_sum X=" + name + " -> Out=" + name + " | ring_id=" + std::to_string(ring) +
         "\n";
}

TEST_CASE("a gradient is followed through casts, sums and buffers", "[parallel]") {
  const std::string other = allReduceOf("h");
  CHECK(exchangeOf(other + "cast X=g -> Out=half\n" + allReduceOf("half") + "cast X=half -> Out=g")
            .empty());
  CHECK(exchangeOf(other + "cast X=g -> Out=half\n" + allReduceOf("half")) ==
        Lines{"unsynchronized-gradient 4 g"});
  CHECK(exchangeOf(other + allReduceOf("g") + "scale X=w -> Out=part\nsum X=g,part -> Out=g")
            .empty());
  CHECK(
      exchangeOf(other + allReduceOf("g") + "mul_grad X=x -> Y@GRAD=part\nsum X=g,part -> Out=g") ==
      Lines{"early-allreduce 2 g"});
  const std::string fuse =
      "coalesce_tensor Input=g,h -> Output=g,h FusedOutput=fused | copy_data=true\n";
  CHECK(exchangeOf(fuse + allReduceOf("fused") + "scale X=fused -> Out=fused").empty());
  CHECK(exchangeOf(fuse + allReduceOf("g") + other + "elementwise_mul X=fused Y=lr -> Out=fused")
            .empty());
  CHECK(exchangeOf(fuse + allReduceOf("fused") + "mul_grad X=x -> Y@GRAD=h") ==
        Lines{"early-allreduce 2 h"});
  CHECK(
      exchangeOf("concat X=g,h -> Out=fused\n" + allReduceOf("fused") + "split X=fused -> Out=g,h")
          .empty());
}

TEST_CASE("a gradient that is reduced again when complete is sound", "[parallel]") {
  const std::string both = allReduceOf("g") + allReduceOf("h");
  CHECK(exchangeOf(both + "mul_grad X=x -> X@GRAD=g Y@GRAD=h\n" + both).empty());
}

TEST_CASE("clipping and loss scaling do not spread one gradient's fault", "[parallel]") {
  CHECK(exchangeOf(allReduceOf("h") + R"(
    check_finite_and_unscale X=g,h Scale=lr -> Out=g,h FoundInfinite=flag
    squared_l2_norm X=g -> Out=norm
    c_allreduce_sum X=norm -> Out=norm
    elementwise_mul X=g Y=norm -> Out=g
    elementwise_mul X=h Y=norm -> Out=h)") == Lines{"unsynchronized-gradient 7 g"});
}

TEST_CASE("an all-reduced metric is no exchange of gradients", "[parallel]") {
  CHECK(exchangeOf(allReduceOf("count") + "elementwise_div X=g Y=count -> Out=g").empty());
}

TEST_CASE("merged gradients may be reduced in the block that applies them", "[parallel]") {
  const std::string merge =
      allReduceOf("h") +
      "sum X=merged,g -> Out=merged\nconditional_block Cond=flag -> | sub_block=#1";
  CHECK(exchangeOf(merge, "block 0\n" + allReduceOf("merged") + "scale X=merged -> Out=g").empty());
  CHECK(exchangeOf(merge, "block 0\nscale X=merged -> Out=g") ==
        Lines{"unsynchronized-gradient 4 g"});
}

TEST_CASE("an all-reduce after the update is too late", "[parallel]") {
  CHECK(exchangeOf("", allReduceOf("g") + allReduceOf("h")) ==
        Lines{"unsynchronized-gradient 1 g", "unsynchronized-gradient 2 h"});
}

TEST_CASE("the gradient of another rank's shard must be complete too", "[parallel]") {
  CHECK(exchangeOf(allReduceOf("g") + allReduceOf("h") + R"(
    c_reduce_sum X=part -> Out=part | root_id=1
    mul_grad X=x -> Y@GRAD=part | op_role=1 op_role_var=['theirs','part'])") ==
        Lines{"early-allreduce 3 part"});
}

TEST_CASE("gradients that stay on their device by design give no error", "[parallel]") {
  const Lines skipped{"skipped unsynchronized-gradient"};
  CHECK(exchangeOf(allReduceOf("h") + "c_identity X=x -> Out=part | ring_id=0") == skipped);
  CHECK(exchangeOf(allReduceOf("h") + "global_scatter X=x -> Out=part | ring_id=1") == skipped);
  CHECK(exchangeOf(allReduceOf("h") + "send_v2 X=x ->") == skipped);
  CHECK(exchangeOf(allReduceOf("h") + allReduceOf("startupBuffer")) == skipped);
  CHECK(exchangeOf(allReduceOf("h"), allReduceOf("w")).empty());
  CHECK(exchangeOf(allReduceOf("h", 1) + allReduceOf("part") + "mul_grad X=part -> X@GRAD=x") ==
        skipped);
}

Lines pirExchangeOf(const std::string& steps, const std::string& first, const std::string& second) {
  return exchangeFindings(sketchPir(R"(
    p -> 1:float32[4] | w
    p -> 2:float32[4] | v
    data -> 3:float32[1] | name='lr' persistable
    add_grad 1 2 1 -> 4:float32[4] 5:float32[4]
  )" + steps + "\nsgd_ 1 3 " + first +
                                    " 0 -> 90:float32[4] 91:null\nsgd_ 2 3 " + second +
                                    " 0 -> 92:float32[4] 93:null"));
}

TEST_CASE("PIR's collectives are followed, in place or not", "[parallel]") {
  const std::string inPlace = "all_reduce_ 4 -> 6:float32[4]\n";
  CHECK(pirExchangeOf(inPlace + "c_allreduce_sum 5 -> 7:float32[4]", "4", "7").empty());
  CHECK(pirExchangeOf(inPlace + "all_reduce 5 -> 7:float32[4]", "6", "5") ==
        Lines{"unsynchronized-gradient 7 %5"});
  CHECK(pirExchangeOf(inPlace + "reduce_ 5 -> 7:float32[4]\nrelu_grad 1 1 -> 8:float32[4]\n"
                                "add_ 6 8 -> 9:float32[4]",
                      "4", "5") == Lines{"early-allreduce 4 %4"});
}

TEST_CASE("PIR's lists are followed into buffers", "[parallel]") {
  const std::string fuse = R"(
    builtin.combine 4 5 -> 6:vec:float32[4]+float32[4]
    coalesce_tensor 6 -> 7:vec:float32[4]+float32[4] 8:float32[8] | copy_data=true dtype=dtype:)";
  const std::string reduce = R"(
    builtin.split 7 -> 9:float32[4] 10:float32[4]
    all_reduce_ 8 -> 11:float32[8])";
  CHECK(pirExchangeOf(fuse + "float32" + reduce, "9", "10").empty());
  CHECK(pirExchangeOf(fuse + "float32" + reduce, "9", "5") ==
        Lines{"unsynchronized-gradient 9 %5"});
  CHECK(pirExchangeOf(fuse + "float64" + reduce, "9", "10") == Lines{"unsafe-fusion 5 %9"});
}

}  // namespace
}  // namespace proglint::testing
