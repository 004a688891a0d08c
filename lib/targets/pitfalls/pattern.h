#pragma once

#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "targets/pitfalls/condition.h"

namespace proglint {

/// A chain of ops, each of which reads the result of the one before it:
/// `pd_op.conv2d > pd_op.add? origin(other)=parameter > pd_op.relu|pd_op.tanh`.
class Pattern {
 public:
  /// `text` must outlive this.
  explicit Pattern(std::string_view text);

  /// False if the pattern `text` needs an op of none of these types, which are sorted. It costs
  /// far less than parsing.
  static bool mayOccur(std::string_view text, std::span<const std::string_view> types);

  /// Whether an op of this type can be the last.
  [[nodiscard]] bool mayEndIn(std::string_view type) const;
  /// The chain that ends in `last`, from its first op; empty if there is none.
  [[nodiscard]] std::vector<Link> match(Facts& facts, const Op& last) const;

 private:
  struct Step {
    std::vector<std::string_view> types;
    std::vector<Condition> conditions;
    bool optional = false;
    /// Other ops may read its result too.
    bool shared = false;
  };

  /// These try the first `count` steps, and add to `chain` only if those match.
  bool matchOp(Facts& facts, const Op& op, std::size_t count, std::vector<Link>& chain) const;
  bool matchValue(Facts& facts, VarId value, std::size_t count, std::vector<Link>& chain) const;

  std::vector<Step> steps_;
};

}  // namespace proglint
