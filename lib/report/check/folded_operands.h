#pragma once

#include <string>

#include "semantics/def_use.h"

namespace proglint {

/// The PIR ops that get no row: parameters, and the constants and lists that are shown in the rows
/// of the ops that read them.
class FoldedOperands {
 public:
  explicit FoldedOperands(Facts& facts);

  [[nodiscard]] bool hasNoRow(const Op& op) const { return hidden_[op.id]; }
  [[nodiscard]] bool isFoldedConstant(VarId value) const;
  /// Appends the op's constant operands, as in "([0],[1])"; nothing if it has none.
  void appendConstants(std::string& out, const Op& op) const;

 private:
  [[nodiscard]] bool showsConstant(VarId value) const;
  void appendOperand(std::string& out, VarId value) const;

  const Program& program_;
  const DefUse& uses_;
  IdMap<OpId, bool> hidden_;
};

/// A PIR op that brings in a value of the weights.
bool bringsParameter(const Program& program, const Op& op);

/// Appends the value of a constant op, as in "0.125" or "[1,-1]"; nothing for a long list.
void appendConstant(std::string& out, const Op& op);

}  // namespace proglint
