#include "analysis/sizes/limits.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "analysis/sizes/faults.h"
#include "analysis/sizes/trials.h"

namespace proglint {
namespace {

/// Above the least size and below the most of any usual model, and a multiple of every stride.
constexpr std::int64_t kLargeSize = 1 << 12;
constexpr std::int64_t kHugeSize = 1 << 18;

/// For a dimension that takes no large size: the one run of sizes that work, if there is just one.
void findRange(SizeLimit& limit, const SizeTest& works) {
  std::vector<std::int64_t> sizes = commonSizes();
  sizes.insert(sizes.begin(), 0);
  sizes.push_back(kLargeSize);
  std::vector<std::size_t> working;
  for (std::size_t index = 1; index + 1 < sizes.size(); ++index) {
    if (works(sizes[index])) working.push_back(index);
  }
  if (working.empty() || working.back() - working.front() + 1 != working.size()) return;
  limit.least = edgeBetween(sizes[working.front()], sizes[working.front() - 1], works);
  limit.most = edgeBetween(sizes[working.back()], sizes[working.back() + 1], works);
  if (limit.least == 1 && limit.most != 1) limit.least.reset();
}

void findLimits(SizeLimit& limit, const SizeTest& works) {
  if (!works(kLargeSize)) return findRange(limit, works);
  if (!works(kHugeSize)) limit.most = edgeBetween(kLargeSize, kHugeSize, works);
  std::int64_t step = 1;
  constexpr std::int64_t kMiddle = kLargeSize / 2;
  // One more than a multiple is the worst case where sizes round up, and one less where down.
  if (!works(kMiddle + 1) || !works(kMiddle - 1)) {
    step = strideAround(kMiddle, works);
    if (step == 0) return;
    limit.multipleOf = step;
  }
  if (!works(step)) limit.least = edgeBetween(kLargeSize, step, works, step);
}

}  // namespace

std::string SizeLimit::describe(const Program& program) const {
  std::vector<std::string> parts;
  if (multipleOf) parts.push_back(fmt::format("a multiple of {}", *multipleOf));
  if (least && least == most) {
    parts.push_back(fmt::format("only {}", *least));
  } else {
    if (least) parts.push_back(fmt::format("at least {}", *least));
    if (most) parts.push_back(fmt::format("at most {}", *most));
  }
  if (fixedBy)
    parts.push_back(
        fmt::format("fixed by {} (op {})", program[fixedBy].type, program[fixedBy].index));
  return fmt::format("{}: {}", axisName(program[input].type, axis), fmt::join(parts, ", "));
}

SizeLimits::SizeLimits(Facts& facts) {
  const auto& atAnySize = facts.get<Shapes>();
  if (firstFault(facts, atAnySize)) return;
  SizeTrials trials(facts);
  for (const VarId var : atAnySize.inputs()) {
    const Variable& input = facts.program[var];
    for (std::size_t axis = 0; axis < input.type.dims.size(); ++axis) {
      if (input.type.dims[axis] >= 0) continue;
      ShapeBindings bindings{
          {{std::string(input.displayName()), {input.type.dims.begin(), input.type.dims.end()}}}};
      SizeLimit limit{var, axis};
      try {
        findLimits(limit, [&](std::int64_t size) {
          bindings.inputs.front().second[axis] = size;
          return trials.work(bindings);
        });
      } catch (const SizeTrials::Exhausted&) {
        return;
      }
      for (const ShapeProblem& problem : atAnySize.problems()) {
        if (problem.kind == ShapeProblem::Kind::Baked && problem.fixed.input == var &&
            problem.fixed.axis == axis && !limit.most)
          limit.fixedBy = problem.op;
      }
      if (limit.least || limit.most || limit.multipleOf || limit.fixedBy) all.push_back(limit);
    }
  }
}

}  // namespace proglint
