#include "targets/pitfalls/overwrites.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <iterator>
#include <string>
#include <unordered_map>

#include "ops/traits.h"
#include "semantics/effects.h"
#include "targets/pitfalls/condition.h"

namespace proglint {
namespace {

/// Where a value lives in the predictor. An op with several operands goes by the last in this
/// order.
enum class Memory : std::uint8_t { Folded, Ordinary, PlainOneDnn, Opaque };

/// With one channel, or one element in each, all of oneDNN's layouts are the plain one.
bool hasOneLayout(std::span<const std::int64_t> dims) {
  return dims.size() == 4 && (dims[1] == 1 || (dims[2] == 1 && dims[3] == 1));
}

/// `layout` is what the profile says of the op's oneDNN kernel: a kind, then conditions.
Memory memoryOfResults(Facts& facts, const Op& op, Memory operands,
                       std::span<const std::string_view> layout) {
  if (!op.subBlocks.empty()) return Memory::Opaque;
  if (op.is(Trait::Feed, Trait::Random)) return Memory::Ordinary;
  if (operands == Memory::Folded || op.is(Trait::NoInstruction)) return operands;
  if (layout.empty() || op.reads.empty() || op.writes.empty()) return Memory::Ordinary;
  const Type& first = tensorTypeOf(facts.program, op.writes.front());
  if (first.dataType != DataType::Float32) return Memory::Ordinary;
  const bool measured = std::ranges::all_of(layout.subspan(1), [&](std::string_view word) {
    return Condition(word).holds(facts, {&op, op.reads.front()});
  });
  const bool staysPlain = layout.front() == "kept" && operands != Memory::Opaque;
  const bool plain = layout.front() == "plain" || staysPlain || hasOneLayout(first.dims);
  return measured && plain ? Memory::PlainOneDnn : Memory::Opaque;
}

/// The pass wants sizes that it can compare, and lets only the first be open.
bool canWorkInPlace(const Type& operand, const Type& result) {
  const auto fixed = operand.dims.subspan(operand.dims.size() > 1 ? 1 : 0);
  return !operand.dims.empty() && operand.dataType == result.dataType &&
         std::ranges::equal(operand.dims, result.dims) && elementCount(fixed);
}

/// The program after the predictor has merged equal ops.
class MergedProgram {
 public:
  MergedProgram(const Profile& profile, Facts& facts)
      : facts_(facts), values_(facts.program.variables.size()) {
    const Program& program = facts.program;
    const auto layouts =
        perOpType(program, [&](const Op& op) { return profile.words("onednn", op.type); });
    for (const Block& block : program.blocks) {
      firstOfKind_.clear();
      for (const Op& op : block.ops) {
        if (!mergeWithEarlier(op)) visit(op, layouts[op.typeIndex]);
      }
    }
  }

  [[nodiscard]] bool destroysOperand(const Op& op) const {
    const Program& program = facts_.program;
    const VarId operand = op.reads.front();
    const Value& value = values_[merged(operand).index()];
    const bool isMerged = merged(op.writes.front()) != op.writes.front();
    return !isMerged && value.memory == Memory::PlainOneDnn && program[operand].block == op.block &&
           value.lastRead > op.index &&
           canWorkInPlace(program[operand].type, program[op.writes.front()].type);
  }

 private:
  struct Value {
    /// The equal value that takes its place, if any.
    VarId mergedInto;
    Memory memory = Memory::Opaque;
    /// The position of its last reader in its own block.
    std::uint32_t lastRead = 0;
  };

  [[nodiscard]] VarId merged(VarId var) const {
    const VarId other = values_[var.index()].mergedInto;
    return other ? other : var;
  }

  bool mergeWithEarlier(const Op& op) {
    if (op.is(Trait::Parameter, Trait::Feed, Trait::InPlace) || !op.subBlocks.empty() ||
        hasSideEffect(facts_, op) || mayDrawRandomNumbers(facts_, op)) {
      return false;
    }
    std::string key(op.type);
    const auto out = std::back_inserter(key);
    for (const VarId var : op.reads) fmt::format_to(out, " {}", merged(var).index());
    for (const Attribute& one : op.attributes) {
      fmt::format_to(out, "\n{}{}{}", fmt::join(one.integers(), ","), fmt::join(one.reals(), ","),
                     fmt::join(one.texts(), ","));
    }
    const auto [entry, isFirst] = firstOfKind_.try_emplace(std::move(key), &op);
    if (isFirst || entry->second->writes.size() != op.writes.size()) return false;
    for (std::size_t i = 0; i < op.writes.size(); ++i) {
      if (op.writes[i]) values_[op.writes[i].index()].mergedInto = entry->second->writes[i];
    }
    return true;
  }

  void visit(const Op& op, std::span<const std::string_view> layout) {
    Memory operands = Memory::Folded;
    for (const Slot& slot : op.inputs) {
      for (const VarId var : slot.vars) {
        if (!var) continue;
        Value& value = values_[merged(var).index()];
        operands = std::max(operands, value.memory);
        if (facts_.program[var].block == op.block && needsBuffer(facts_, op, slot)) {
          value.lastRead = op.index;
        }
      }
    }
    const Memory results = memoryOfResults(facts_, op, operands, layout);
    for (const VarId var : op.writes) values_[var.index()].memory = results;
  }

  Facts& facts_;
  std::vector<Value> values_;
  std::unordered_map<std::string, const Op*> firstOfKind_;
};

}  // namespace

std::vector<OpId> findOverwrites(const Profile& profile, Facts& facts,
                                 const std::vector<OpId>& candidates) {
  const Program& program = facts.program;
  std::vector<OpId> found;
  std::ranges::copy_if(candidates, std::back_inserter(found), [&](OpId id) {
    const Op& op = program[id];
    return !op.writes.empty() &&
           canWorkInPlace(program[op.reads.front()].type, program[op.writes.front()].type);
  });
  if (found.empty()) return found;
  const MergedProgram merged(profile, facts);
  std::erase_if(found, [&](OpId id) { return !merged.destroysOperand(program[id]); });
  return found;
}

}  // namespace proglint
