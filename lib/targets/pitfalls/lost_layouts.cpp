#include "targets/pitfalls/lost_layouts.h"

#include <algorithm>
#include <iterator>
#include <set>
#include <span>
#include <utility>

#include "ops/traits.h"
#include "semantics/control_flow.h"
#include "semantics/def_use.h"
#include "semantics/storage.h"
#include "targets/pitfalls/condition.h"

namespace proglint {
namespace {

/// For each of `values`, and each result of a branch or a loop that may be one of them: that value.
IdMap<VarId, VarId> followYields(Facts& facts, std::vector<VarId> values) {
  const Program& program = facts.program;
  IdMap<VarId, VarId> sources(program.variables.size());
  for (const VarId value : values) sources[value] = value;
  for (std::size_t next = 0; next < values.size(); ++next) {
    const VarId value = values[next];
    for (const Use& use : facts.get<DefUse>().readers(value)) {
      const Op& yield = program[use.op];
      if (!yield.is(Trait::Yield)) continue;
      // A loop yields its condition first, so positions count from the end.
      const std::size_t fromEnd = yield.reads.size() - use.slot;
      const std::size_t count = yieldedResults(program, yield).size();
      if (fromEnd == 0 || fromEnd > count) continue;
      const auto results = program[program[yield.block].owner].writes;
      if (results.size() != count || sources[results[count - fromEnd]]) continue;
      values.push_back(results[count - fromEnd]);
      sources[values.back()] = sources[value];
    }
  }
  return sources;
}

bool givesFloats(const Program& program, const Op& op) {
  if (op.reads.empty() || op.writes.empty()) return false;
  const Type& type = tensorTypeOf(program, op.writes.front());
  return type.kind == VarKind::DenseTensor && type.dataType == DataType::Float32;
}

bool takesElement(const Program& program, const Op& op) {
  return givesFloats(program, op) && program[op.reads.front()].type.kind == VarKind::TensorArray &&
         !op.is(Trait::JoinsArray);
}

/// An op of one operand is `opaque` only because a convolution before it takes over its work.
bool hasOneDnnKernel(const Profile& profile, const Op& op) {
  const auto layout = profile.find("onednn", op.type);
  return layout && (layout != "opaque" || op.inputs.size() > 1);
}

/// Collects tensors, and the members of lists. Each list gives its members only once.
class TensorCollector {
 public:
  explicit TensorCollector(Facts& facts) : storage_(facts.get<Storage>()) {}

  void add(std::span<const VarId> vars) {
    for (const VarId var : vars) {
      if (!storage_.isList(var)) {
        tensors_.push_back(var);
      } else if (lists_.insert(var).second) {
        std::ranges::copy(storage_.members(var), std::back_inserter(tensors_));
      }
    }
  }

  std::vector<VarId> take() && {
    std::erase(tensors_, VarId());
    return std::move(tensors_);
  }

 private:
  const Storage& storage_;
  std::set<VarId> lists_;
  std::vector<VarId> tensors_;
};

}  // namespace

std::vector<OpId> findLostLayouts(const Profile& profile, Facts& facts,
                                  const std::vector<OpId>& candidates) {
  const Program& program = facts.program;
  const auto hasKernel =
      perOpType(program, [&](const Op& op) { return hasOneDnnKernel(profile, op); });
  const Condition isFolded("constant-operand");
  TensorCollector ofOneDnn(facts);
  TensorCollector needLayouts(facts);
  std::vector<VarId> elements;
  for (const Op& op : program.ops) {
    if (takesElement(program, op)) elements.push_back(op.writes.front());
    if (op.is(Trait::Fetch)) needLayouts.add(op.reads);
    if (!hasKernel[op.typeIndex] || !givesFloats(program, op) ||
        isFolded.holds(facts, {&op, op.reads.front()})) {
      continue;
    }
    ofOneDnn.add(op.writes.first(1));
    // oneDNN's product goes by the dimensions alone.
    if (!op.is(Trait::MatrixProduct)) needLayouts.add(op.reads);
  }

  const auto& storage = facts.get<Storage>();
  const auto elementIn = followYields(facts, std::move(elements));
  std::set<VarId> arraysInNeed;
  for (const VarId operand : std::move(needLayouts).take()) {
    if (const Op* taker = producerOf(facts, elementIn[operand]))
      arraysInNeed.insert(storage.memory(taker->reads.front()));
  }

  const auto oneDnnResultIn = followYields(facts, std::move(ofOneDnn).take());
  std::vector<OpId> found;
  std::ranges::copy_if(candidates, std::back_inserter(found), [&](OpId id) {
    return oneDnnResultIn[program[id].firstInput("x")] &&
           arraysInNeed.contains(storage.memory(program[id].firstInput("array")));
  });
  return found;
}

}  // namespace proglint
