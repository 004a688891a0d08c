#pragma once

#include <string_view>
#include <vector>

#include "semantics/facts.h"

namespace proglint {

/// An op in a chain of ops.
struct Link {
  const Op* op = nullptr;
  /// The operand that the op before it gives; the first operand, if it begins the chain.
  VarId previous;
};

/// What a pattern asks of one op, such as `groups>1`, `type(x)=int32|int64` or `shape(out)=@x`.
/// docs/target-profiles.md has the notation. What the file does not say meets no condition.
class Condition {
 public:
  /// `word` must outlive this.
  explicit Condition(std::string_view word);

  [[nodiscard]] bool holds(Facts& facts, const Link& link) const;

 private:
  std::string_view function_;
  /// An attribute, the function's slot, or the name of a test that compares with nothing.
  std::string_view subject_;
  std::string_view relation_;
  std::vector<std::string_view> values_;
};

/// The op that gives `var` its value, if there is just one.
const Op* producerOf(Facts& facts, VarId var);

/// That of `var`, or of its first member if it is a list.
const Type& tensorTypeOf(const Program& program, VarId var);

}  // namespace proglint
