#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "edit/editor.h"

namespace proglint {

// The JSON of what an edit adds to PIR. All of these throw UsageError.

std::string jsonText(std::optional<std::string_view> text);
/// `"1.relu"`, with its quotes, for `pd_op.relu`.
std::string pirOpTag(std::string_view type);
/// An entry of `A`, and its `AT`.
std::string pirAttribute(const Attribute& attribute);
std::string pirValue(const Attribute& attribute);

class PirSpelling {
 public:
  explicit PirSpelling(const Editor& editor) : editor_(editor) {}

  /// The `TT` of a removed op's result, for a new op that takes the value over.
  void keepType(VarId var, std::string_view text) { kept_[var] = text; }

  /// Of an added op.
  [[nodiscard]] std::string op(OpId id) const;
  [[nodiscard]] std::string operand(const NewSlot& slot) const;
  [[nodiscard]] std::string listType(std::span<const VarId> members) const;

 private:
  [[nodiscard]] std::string_view number(const NewSlot& slot) const;
  [[nodiscard]] std::string type(VarId var) const;
  [[nodiscard]] std::string parameter(OpId id) const;

  const Editor& editor_;
  std::map<VarId, std::string_view> kept_;
};

}  // namespace proglint
