#include <fmt/format.h>

#include <algorithm>

#include "support/contains.h"
#include "testing/catch.h"
#include "testing/fix_results.h"
#include "testing/sketch.h"

namespace proglint::testing {
namespace {

/// The layer `a` has two parameters, and `b` one. `between` stands after the first gradient.
std::string withGradients(bool reduces, const std::string& between = "") {
  std::string text = R"(
      var a.w,a.b,b.w float32[4] parameter
      var rate float32[1] persistable
      var x,seen,a.w@GRAD,a.b@GRAD,b.w@GRAD float32[4]
      )";
  std::string updates;
  for (const std::string_view name : {"a.w", "a.b", "b.w"}) {
    text += fmt::format(
        "elementwise_mul_grad X=x Y={0} Out@GRAD=x -> Y@GRAD={0}@GRAD | op_role=1 "
        "op_role_var=['{0}','{0}@GRAD']\n",
        name);
    if (reduces)
      text +=
          fmt::format("c_allreduce_sum X={0}@GRAD -> Out={0}@GRAD | ring_id=3 op_role=1\n", name);
    if (name == "a.w") text += between + "\n";
    updates += fmt::format("sgd Param={0} Grad={0}@GRAD LearningRate=rate -> ParamOut={0}\n", name);
  }
  return sketch(text + updates);
}

/// What each all-reduce carries, as "ring: parameters".
Lines allReducesAfterFusing(const std::string& program, Lines flags = {}) {
  flags.insert(flags.end(), {"--fuse-gradients", "--no-weights"});
  const Program fused = fixedProgram(program, flags);
  Lines found;
  for (const Op& op : fused.ops) {
    if (op.type != "c_allreduce_sum") continue;
    const auto maker = std::ranges::find_if(fused.ops, [&](const Op& other) {
      return other.firstOutput("FusedOutput") == op.reads.front();
    });
    std::string& line =
        found.emplace_back(std::to_string(op.integer("ring_id").value_or(-1)) + ":");
    for (const VarId var : maker == fused.ops.end() ? op.reads : maker->reads)
      line += " " + std::string(fused[var].name.ends_with("@RANKS") ? "count" : fused[var].name);
  }
  return found;
}

TEST_CASE("the all-reduces of a group become one", "[fix][fusion]") {
  CHECK(allReducesAfterFusing(withGradients(true)) == Lines{"3: a.w@GRAD a.b@GRAD", "3: b.w@GRAD"});
  CHECK(allReducesAfterFusing(withGradients(true), {"--fuse-memory-size", "0"}) ==
        Lines{"3: a.w@GRAD a.b@GRAD b.w@GRAD"});
  CHECK(allReducesAfterFusing(withGradients(true, "relu X=a.w@GRAD -> Out=seen"),
                              {"--fuse-memory-size", "0"}) ==
        Lines{"3: a.w@GRAD", "3: a.b@GRAD b.w@GRAD"});
}

TEST_CASE("a program without collectives gets them, once", "[fix][fusion]") {
  const Lines expected{"0: a.w@GRAD a.b@GRAD count", "0: b.w@GRAD count"};
  CHECK(allReducesAfterFusing(withGradients(false)) == expected);
  const Program fused = fixedProgram(withGradients(false), {"--fuse-gradients", "--no-weights"});
  CHECK(allReducesAfterFusing(*fused.encoded) == expected);
  CHECK(findingsIn(*fused.encoded).empty());
}

/// The same in PIR, where `reduce` is the op that sums each gradient, if any.
std::string pirWithGradients(const std::string& reduce) {
  std::string text = "data -> 1:float32[4] | name='x'\ndata -> 2:float32[1] | name='rate'\n";
  std::string updates;
  int value = 10;
  for (const std::string_view name : {"a.w", "a.b"}) {
    text += fmt::format(
        "builtin.parameter -> {0}:float32[4] | parameter_name='{1}'\n"
        "multiply_grad 1 {0} 1 -> {2}:float32[4] {3}:float32[4] | axis=-1\n",
        value, name, value + 1, value + 2);
    if (!reduce.empty())
      text += fmt::format("{} {} -> {}:float32[4] | ring_id=3 reduce_type=0\n", reduce, value + 2,
                          value + 3);
    updates += fmt::format("sgd_ {} 2 {} 0 -> {}:float32[4] {}:null | multi_precision=false\n",
                           value, value + (reduce == "all_reduce" ? 3 : 2), value + 4, value + 5);
    value += 10;
  }
  return sketchPir(text + updates);
}

TEST_CASE("PIR's optimizer ops get their gradients out of the reduced buffer", "[fix][fusion]") {
  for (const std::string reduce : {"all_reduce", "all_reduce_", ""}) {
    INFO(reduce);
    const Program fused =
        fixedProgram(pirWithGradients(reduce), {"--fuse-gradients", "--no-weights"});
    const auto writerOf = [&](VarId var) {
      return *std::ranges::find_if(fused.ops,
                                   [&](const Op& op) { return contains(op.writes, var); });
    };
    CHECK(std::ranges::count_if(
              fused.ops, [](const Op& op) { return op.name.starts_with("all_reduce"); }) == 1);
    for (const Op& op : fused.ops) {
      if (op.name != "sgd_") continue;
      Op source = writerOf(op.firstInput("grad"));
      while (!source.name.starts_with("all_reduce") && !source.reads.empty())
        source = writerOf(source.reads.front());
      REQUIRE(source.integer("ring_id") == (reduce.empty() ? 0 : 3));
      CHECK(writerOf(source.reads.front()).name == "coalesce_tensor");
    }
  }
}

TEST_CASE("where nothing can be fused, the report says why", "[fix][fusion]") {
  const CliResult result = runCli({"fix", "-", "--dry-run", "--fuse-gradients"},
                                  sketchPir("data -> 1:float32[4] | name='x'"));
  CHECK(hasSubstring(result.out, "no gradients are fused"));
}

}  // namespace
}  // namespace proglint::testing
