#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "ops/release.h"
#include "support/contains.h"
#include "testing/catch.h"
#include "testing/run_cli.h"
#include "testing/sketch.h"

namespace proglint::testing {
namespace {

/// The op types that `fix` changes in that way.
Lines changedOps(const std::string& program, std::string_view fix, Lines flags = {}) {
  flags.insert(flags.begin(), {"fix", "-", "--dry-run", "--format", "json"});
  const CliResult result = runCli(flags, program);
  INFO(result.err);
  REQUIRE(result.exitCode == 0);
  const nlohmann::json report = result.json();
  Lines types;
  for (const auto& change : report["files"][0]["changes"]) {
    if (change["fix"] == fix) types.push_back(change["op_type"]);
  }
  return types;
}

/// By what Paddle declares of it, and not by its traits.
bool declaresAnEffect(const OpSchema& schema, bool pir) {
  const bool isRandom = schema.attribute("seed") != nullptr || schema.input("seed") != nullptr ||
                        hasSubstring(schema.type, "rand");
  return (pir && (!schema.inPlace.empty() || !schema.views.empty())) ||
         (schema.sideEffect && !isRandom) || schema.attribute("ring_id") != nullptr ||
         schema.attribute("file_path") != nullptr || schema.input("Param") != nullptr;
}

/// Nothing reads the op's results, nor those of a `tanh`, whose removal shows that `fix` ran.
std::string pirWithUnread(const OpSchema& schema) {
  std::string op(schema.type.substr(schema.type.find('.') + 1));
  for (std::size_t i = 0; i < schema.inputs.size(); ++i) op += " 1";
  op += " ->";
  for (std::size_t i = 0; i < schema.outputs.size(); ++i)
    op += fmt::format(" {}:float32[4]", 9 + i);
  return sketchPir(
      fmt::format("data -> 1:float32[4] | name='x'\n{}\ntanh 1 -> 2:float32[4]\n"
                  "fetch 1 -> 3:float32[4] | name='y' col=0",
                  op));
}

std::string descWithUnread(const OpSchema& schema) {
  std::string declared = "var x,t";
  std::string op(schema.type);
  for (const SlotSchema& slot : schema.inputs) op += fmt::format(" {}=x", slot.name);
  op += " ->";
  for (const SlotSchema& slot : schema.outputs) {
    op += fmt::format(" {0}={0}_", slot.name);
    declared += fmt::format(",{}_", slot.name);
  }
  return sketch(
      fmt::format("{} float32[4]\nfeed x 0\n{}\ntanh X=x -> Out=t\nfetch x 0", declared, op));
}

TEST_CASE("fix keeps every op that writes an operand or has a side effect", "[fix]") {
  std::size_t tried = 0;
  for (const bool pir : {false, true}) {
    const OpSet set = pir ? OpSet::newestPir() : OpSet(allReleases().front(), false);
    for (const std::string_view type : set.types()) {
      const OpSchema schema = *set.find(type);
      if (!schema.described || !declaresAnEffect(schema, pir) || type == "pd_op.fetch" ||
          type.starts_with("lookup_table") || (pir && !type.starts_with("pd_op."))) {
        continue;
      }
      INFO(type);
      CHECK(changedOps(pir ? pirWithUnread(schema) : descWithUnread(schema), "dead-op") ==
            Lines{pir ? "pd_op.tanh" : "tanh"});
      ++tried;
    }
  }
  CHECK(tried > 300);
}

TEST_CASE("fix keeps an op that nothing is known of, and a write through shared memory", "[fix]") {
  const auto deadIn = [](std::string_view ops) {
    return changedOps(sketch(fmt::format("var x,a,t float32[4]\nfeed x 0\n{}\nfetch x 0", ops)),
                      "dead-op");
  };
  CHECK(deadIn("relu X=x -> Out=a") == Lines{"relu"});
  CHECK(deadIn("my_op X=x -> Out=a").empty());
  CHECK(deadIn("share_data X=x -> Out=a\nrelu X=a -> Out=a").empty());
}

TEST_CASE("a dead random op goes only if no live op draws from the generator", "[fix]") {
  const auto deadBeside = [](std::string_view live) {
    return changedOps(sketch(fmt::format(R"(
      var x,y,noise float32[4]
      feed x 0
      {}
      gaussian_random -> Out=noise | shape=[4L] dtype=5
      fetch y 0)",
                                         live)),
                      "dead-op");
  };
  CHECK(deadBeside("relu X=x -> Out=y") == Lines{"gaussian_random"});
  CHECK(deadBeside("dropout X=x -> Out=y | is_test=true") == Lines{"gaussian_random"});
  // It comes first, but draws after the dead op from the second run on.
  CHECK(deadBeside("bernoulli X=x -> Out=y").empty());
  CHECK(deadBeside("my_op X=x -> Out=y").empty());
}

TEST_CASE("inference mode leaves a batch norm that standardises a weight", "[fix]") {
  const auto switched = [](std::string_view input, std::string_view mean) {
    return changedOps(sketch(fmt::format(R"(
      var x,flat,y,out float32[2,4]
      var zeros,m,v float32[4]
      var w float32[2,4] persistable
      var mean,variance,scale,bias float32[4] persistable
      feed x 0
      relu X=w -> Out=flat
      fill_constant -> Out=zeros | shape=[4L] dtype=5
      batch_norm X={0} Mean={1} Variance=variance Scale=scale Bias=bias -> Y=y MeanOut={1} VarianceOut=variance SavedMean=m SavedVariance=v | is_test=false
      elementwise_add X=x Y=y -> Out=out
      fetch out 0)",
                                         input, mean)),
                      "train-mode-op", {"--inference-mode"});
  };
  CHECK(switched("x", "mean") == Lines{"batch_norm"});
  CHECK(switched("w", "mean").empty());
  CHECK(switched("flat", "mean").empty());
  CHECK(switched("x", "zeros").empty());
}

}  // namespace

}  // namespace proglint::testing
