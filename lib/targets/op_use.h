#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "ir/program.h"

namespace proglint {

/// A way of using an op, as a profile spells it: `-name` for an absent attribute, `name=value`,
/// `name!=value`, `name:type`, `+slot` for a filled input, `>slot` for an absent output,
/// `in-place`, or `dynamic` for adaptive pooling of an input of no fixed size.
class OpUse {
 public:
  /// `word` must outlive this.
  explicit OpUse(std::string_view word);

  [[nodiscard]] bool describes(const Program& program, const Op& op) const;
  /// To follow the op's type: "has no attribute `beta`".
  [[nodiscard]] std::string phrase() const;

 private:
  enum class Kind : std::uint8_t {
    Absent,
    Input,
    NoOutput,
    Value,
    OtherValue,
    Type,
    InPlace,
    Dynamic
  };

  Kind kind_ = Kind::Absent;
  std::string_view attribute_;
  std::string_view value_;
  AttributeType type_ = AttributeType::Unknown;
};

}  // namespace proglint
