#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "ir/attribute_type.h"

namespace proglint {

struct SlotSchema {
  std::string_view name;
  /// Paddle runs the op with this slot absent or empty.
  bool optional = false;
  /// Holds any number of variables; in PIR, one value of vector type.
  bool list = false;
  /// Paddle refuses a second variable in this input of a ProgramDesc op.
  bool counted = false;
  /// The op takes only the shape. For the slots where that depends on the op's attributes or
  /// other slots, see ops/conditional_inputs.h.
  bool noNeedBuffer = false;
  /// The kernel is given this input, as a tensor or in place of an attribute, unless a rival wins.
  bool received = true;
};

struct AttributeSchema {
  std::string_view name;
  AttributeType type = AttributeType::Unknown;
  /// It has no default, so Paddle refuses the op without it.
  bool required = false;
  /// A variable may stand in for the value.
  bool acceptsTensor = false;
};

/// How much is known about the inputs that an op's kernel reads.
enum class KernelInputs : std::uint8_t {
  Signature,  ///< Exactly the slots marked `received`.
  Declared,   ///< An old kernel with no signature: any declared slot, and no other.
  Unknown,    ///< No kernel, or an old gradient kernel.
};

/// When `winner` holds a variable, the kernel ignores `loser`.
struct SlotRivalry {
  std::string_view winner;
  std::string_view loser;
};

/// `output` may share the buffer of `input`.
struct BufferAlias {
  std::string_view input;
  std::string_view output;
};

/// What a release of Paddle knows about an op type. PIR slots are in operand order.
struct OpSchema {
  std::string_view type;
  /// False when only the name is known, so that empty lists say nothing.
  bool described = false;
  /// Paddle's own passes never remove it.
  bool sideEffect = false;
  KernelInputs kernelInputs = KernelInputs::Unknown;
  /// PIR: the operands and attributes that give the kernel's data type, with commas between them.
  /// The first that has one decides. Empty if that is not known.
  std::string_view kernelChoosers;
  std::vector<SlotSchema> inputs;
  std::vector<SlotSchema> outputs;
  /// Of a ProgramDesc's gradient op, those that it is known to read.
  std::vector<AttributeSchema> attributes;
  std::vector<SlotRivalry> rivalries;
  std::vector<BufferAlias> inPlace;
  std::vector<BufferAlias> views;

  [[nodiscard]] const SlotSchema* input(std::string_view name) const;
  [[nodiscard]] const SlotSchema* output(std::string_view name) const;
  [[nodiscard]] const AttributeSchema* attribute(std::string_view name) const;
};

/// Reads one row of a generated table; docs/op-tables.md has the columns.
OpSchema parseOpSchema(std::string_view row);

}  // namespace proglint
