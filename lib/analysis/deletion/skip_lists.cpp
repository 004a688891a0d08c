#include "analysis/deletion/skip_lists.h"

#include <algorithm>
#include <map>
#include <string>

#include "ops/traits.h"
#include "semantics/gradient_pairs.h"
#include "semantics/halves.h"

namespace proglint {
namespace {

using SkipNames = std::vector<std::string>;

std::string gradientName(std::string_view name) { return std::string(name) + "@GRAD"; }

/// What the gradient block takes from outside, which the forward block must therefore keep.
void addOuterNames(const Program& program, BlockId gradientBlock, SkipNames& names) {
  if (!gradientBlock) return;
  for (const Op& op : program[gradientBlock].ops) {
    for (const auto vars : {op.reads, op.writes}) {
      for (const VarId var : vars) {
        if (var && program[var].block != gradientBlock) names.emplace_back(program[var].name);
      }
    }
  }
}

/// The gradients that each step hands to the op, which sums or copies them after the step.
void addInputGradients(const Program& program, const Op& forward, const Op& gradient,
                       std::string_view slot, SkipNames& names) {
  const auto inputs = forward.input(slot);
  const auto gradients = gradient.output(gradientName(slot));
  for (std::size_t i = 0; i < std::min(inputs.size(), gradients.size()); ++i) {
    if (!gradients[i]) continue;
    names.emplace_back(program[gradients[i]].name);
    names.push_back(gradientName(program[inputs[i]].name));
  }
}

SkipNames recurrentStates(const Op& op, bool withGradients) {
  SkipNames names;
  if (!op.flag("has_states")) return names;
  for (const std::string_view attribute : {"states", "ex_states"}) {
    for (const std::string_view state : op.texts(attribute)) {
      names.emplace_back(state);
      if (withGradients) names.push_back(gradientName(state));
    }
  }
  return names;
}

void recomputePair(const Program& program, const GradientPair& pair,
                   std::map<OpId, SkipNames>& lists) {
  const Op& forward = program[pair.forwards.front()];
  const Op& gradient = program[pair.gradient];
  const bool isRecurrent = forward.is(Trait::Recurrent);
  lists[forward.id] = isRecurrent ? recurrentStates(forward, false) : SkipNames();
  addOuterNames(program,
                program.blockAt(gradient.integer(pair.family->blockAttribute).value_or(-1)),
                lists[forward.id]);
  if (isRecurrent) {
    SkipNames& names = lists[gradient.id] = recurrentStates(gradient, true);
    addInputGradients(program, forward, gradient, "inputs", names);
    addInputGradients(program, forward, gradient, "parameters", names);
  } else if (forward.is(Trait::Loop)) {
    addInputGradients(program, forward, gradient, "X", lists[gradient.id]);
  }
}

std::map<OpId, SkipNames> recomputeSkipLists(Facts& facts) {
  const Program& program = facts.program;
  std::map<OpId, SkipNames> lists;
  for (const Op& op : program.ops) {
    if (op.subBlocks.empty() || !op.is(Trait::Recurrent) || op.is(Trait::Gradient)) continue;
    SkipNames& names = lists[op.id] = recurrentStates(op, false);
    for (const VarId var : op.output("outputs")) names.emplace_back(program[var].name);
  }
  for (const GradientPair& pair : facts.get<GradientPairs>().all) {
    if (pair.forwards.size() == 1) recomputePair(program, pair, lists);
  }
  return lists;
}

}  // namespace

std::span<const std::int64_t> ownedBlockIndices(const Op& op) {
  return op.integers(op.attribute("sub_block") != nullptr ? "sub_block" : "blocks");
}

SkipLists::SkipLists(Facts& facts) : keepers_(facts.program.variables.size()) {
  const Program& program = facts.program;
  if (program.blocks.size() == 1) return;
  const auto recomputed =
      facts.get<Halves>().isOne ? std::map<OpId, SkipNames>() : recomputeSkipLists(facts);
  for (const Op& op : program.ops) {
    if (op.subBlocks.empty()) continue;
    const auto fresh = recomputed.find(op.id);
    for (const std::int64_t index : ownedBlockIndices(op)) {
      const BlockId block = index > 0 ? program.blockAt(index) : BlockId();
      const auto keepAll = [&](const auto& names) {
        for (const std::string_view name : names) keepers_[program.findOwn(block, name)] = op.id;
      };
      if (block)
        fresh != recomputed.end() ? keepAll(fresh->second) : keepAll(op.texts(kSkipListAttribute));
    }
  }
  keepers_[VarId()] = {};
}

}  // namespace proglint
