#pragma once

#include <cstddef>
#include <span>

#include "semantics/def_use.h"
#include "semantics/storage.h"

namespace proglint {

/// What PIR's in-place ops mean for a program that has none. Most overwrite a value that nothing
/// reads again, and can as well give a new one.
class Overwrites {
 public:
  explicit Overwrites(Facts& facts);

  /// The operand that the op's first result overwrites; none if it is not in place.
  [[nodiscard]] VarId operandOf(const Op& op) const;
  /// Whether an op can see a write to this value's tensor through an older value.
  [[nodiscard]] bool areSeen(VarId var) const { return seen_[storage_.tensor(var)]; }
  /// Whether the write may also reach a value that is still needed and that only shares its memory,
  /// as a loop's argument does with its initial value. What Paddle does then is not defined.
  [[nodiscard]] bool leaks(const Op& op) const;

 private:
  void number(const Block& block);
  [[nodiscard]] bool isLastUse(VarId var, const Op& op) const;
  [[nodiscard]] bool hasLiveSource(VarId var, std::size_t depth) const;

  Facts& facts_;
  const Program& program_;
  const Storage& storage_;
  const DefUse& uses_;
  /// In the order of the file.
  IdMap<OpId, std::size_t> positions_;
  IdMap<VarId, std::size_t> lastReads_;
  IdMap<VarId, bool> seen_;
  std::size_t count_ = 0;
};

}  // namespace proglint
