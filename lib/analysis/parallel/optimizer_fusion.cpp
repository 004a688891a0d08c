#include "analysis/parallel/optimizer_fusion.h"

#include <fmt/format.h>

#include <vector>

#include "analysis/parallel/gradients.h"
#include "ops/traits.h"

namespace proglint::parallel {
namespace {

std::string obstacleToFusing(const Program& program, const std::vector<Update>& updates) {
  if (updates.empty()) return "no optimizer op takes a dense gradient";
  const std::string_view type = plainName(program[updates[0].op]);
  const DataType dataType = program[updates[0].parameter].type.dataType;
  for (const Update& update : updates) {
    const std::string_view other = plainName(program[update.op]);
    if (other != type) return fmt::format("the dense parameters use both {} and {}", type, other);
  }
  if (!program[updates[0].op].is(Trait::FusableOptimizer)) {
    return fmt::format("Paddle fuses adam, momentum and sgd, but not {}", type);
  }
  if (updates.size() == 1) return "there is only one dense parameter";
  for (const Update& update : updates) {
    if (program[update.op].block != program.topBlock().id) return "the updates are in a sub-block";
    for (const VarId var : {update.parameter, update.gradient}) {
      if (program[var].type.dataType == dataType) continue;
      return fmt::format("the parameters and gradients mix {} and {}", dataTypeName(dataType),
                         dataTypeName(program[var].type.dataType));
    }
  }
  return "";
}

}  // namespace

OptimizerFusion::OptimizerFusion(Facts& facts) {
  const Program& program = facts.program;
  std::vector<Update> dense = facts.get<Updates>().all;
  std::erase_if(dense, [&](const Update& update) {
    return program[update.gradient].type.kind != VarKind::DenseTensor;
  });
  opCount = dense.size();
  obstacle = obstacleToFusing(program, dense);
  const std::size_t gradients = facts.get<Gradients>().dense.size();
  if (obstacle.empty() && opCount < gradients) {
    obstacle = fmt::format("only {} of the {} dense gradients have an update", opCount, gradients);
  }
  if (obstacle.empty()) type = plainName(program[dense[0].op]);
}

}  // namespace proglint::parallel
