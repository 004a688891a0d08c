#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "ir/attribute.h"
#include "ir/ids.h"
#include "ir/trait_set.h"

namespace proglint {

/// A named input or output. In PIR it holds one operand or result and has the name that the op
/// table gives to its position, or else the position as a number.
struct Slot {
  std::string_view name;
  std::span<const VarId> vars;
  /// A ProgramDesc attribute that names variables, which Paddle turns into an input.
  bool fromAttribute = false;

  /// Holds at least one variable other than `@EMPTY@`.
  [[nodiscard]] bool filled() const;
};

struct Op {
  OpId id;
  BlockId block;
  /// The position in its block.
  std::uint32_t index = 0;
  /// The position of `type` in Program::opTypes, for tables with an entry per type.
  std::uint32_t typeIndex = 0;
  /// In PIR with the dialect: `pd_op.relu`, `builtin.parameter`, `cf.yield`.
  std::string_view type;
  /// The type without its dialect: `relu`, `parameter`, `sgd_`.
  std::string_view name;
  TraitSet traits;
  std::span<const Slot> inputs;
  std::span<const Slot> outputs;
  /// The variables of all input slots, and of all output slots, in order.
  std::span<const VarId> reads;
  std::span<const VarId> writes;
  /// Without `op_callstack`.
  std::span<const Attribute> attributes;
  /// The existing blocks that its attributes name; in PIR, its regions' blocks.
  std::span<const BlockId> subBlocks;
  /// `op_callstack` as stored; load/desc/call_stack.h decodes it.
  std::string_view encodedCallStack;

  /// Whether it has any of these traits.
  template <class... Traits>
  [[nodiscard]] bool is(Traits... any) const {
    return (traits.has(any) || ...);
  }

  /// Empty if there is no such slot.
  [[nodiscard]] std::span<const VarId> input(std::string_view slot) const;
  [[nodiscard]] std::span<const VarId> output(std::string_view slot) const;
  /// The slot's first variable, or none.
  [[nodiscard]] VarId firstInput(std::string_view slot) const;
  [[nodiscard]] VarId firstOutput(std::string_view slot) const;

  /// The last of that name, as in Paddle; null if there is none.
  [[nodiscard]] const Attribute* attribute(std::string_view key) const;
  [[nodiscard]] std::optional<std::int64_t> integer(std::string_view key) const;
  [[nodiscard]] std::optional<double> real(std::string_view key) const;
  [[nodiscard]] std::optional<std::string_view> text(std::string_view key) const;
  [[nodiscard]] std::span<const std::int64_t> integers(std::string_view key) const;
  [[nodiscard]] std::span<const std::string_view> texts(std::string_view key) const;
  [[nodiscard]] bool flag(std::string_view key, bool fallback = false) const;
};

/// Null if there is none of that name.
const Slot* findSlot(std::span<const Slot> slots, std::string_view name);

}  // namespace proglint
