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

TEST_CASE("where nothing can be fused, the report says why", "[fix][fusion]") {
  const CliResult result = runCli({"fix", "-", "--dry-run", "--fuse-gradients"},
                                  sketchPir("data -> 1:float32[4] | name='x'"));
  CHECK(hasSubstring(result.out, "no gradients are fused"));
}

}  // namespace
}  // namespace proglint::testing
