#include "semantics/gradient_pairs.h"

#include <algorithm>
#include <string>
#include <unordered_map>

#include "support/contains.h"

namespace proglint {
namespace {

/// Paddle compares names, which may stand for different variables in the two ops' blocks.
std::string pairingKey(const Program& program, std::span<const VarId> inputs,
                       std::span<const VarId> outputs) {
  std::string key;
  for (const auto vars : {inputs, outputs}) {
    for (const VarId var : vars) (key += program[var].name) += '\0';
    key += '\1';
  }
  return key;
}

void pairFamily(const Program& program, const ControlFlowFamily& family,
                std::vector<GradientPair>& pairs) {
  std::unordered_map<std::string, std::vector<OpId>> unmatched;
  for (const Op& op : program.ops) {
    if (op.type != family.forward) continue;
    auto& same = unmatched[pairingKey(program, op.input(family.sharedInput),
                                      op.output(family.sharedOutput))];
    if (same.size() < 2) same.push_back(op.id);
  }
  for (const Op& op : program.ops) {
    if (op.type != family.gradient) continue;
    auto& matches =
        unmatched[pairingKey(program, op.input(family.sharedInput), op.input(family.sharedOutput))];
    pairs.push_back({&family, op.id, matches});
    // A forward op serves one gradient op.
    if (matches.size() == 1) matches.clear();
  }
}

}  // namespace

GradientPairs::GradientPairs(Facts& facts) {
  for (const ControlFlowFamily& family : kControlFlowFamilies) {
    if (contains(facts.program.opTypes, family.gradient)) pairFamily(facts.program, family, all);
  }
}

}  // namespace proglint
