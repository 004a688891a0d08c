#pragma once

#include <vector>

#include "analysis/shapes/shapes.h"

namespace proglint {

/// A result whose declaration says something else than its op computes.
struct StaleDeclaration {
  OpId op;
  VarId var;
  /// For a PIR list, the first member that differs.
  const shapes::Tensor* computed = nullptr;
  const Type* declared = nullptr;
  /// An op that fails because it goes by the declaration.
  OpId misled;
};

/// Each list leaves out the results of ops whose operands are stale in the same way, so that a
/// changed input gives one entry and not one for all that follows from it. They also leave out
/// what Paddle itself declares wrongly, unless an op is misled by it.
struct StaleDeclarations {
  explicit StaleDeclarations(Facts& facts);

  std::vector<StaleDeclaration> shapes;
  std::vector<StaleDeclaration> dataTypes;
};

/// Whether what is known of a tensor differs from the declared shape or data type.
bool contradicts(const shapes::Tensor& computed, const Type& declared);

/// In PIR, an op that chooses its kernel by the declared type of `var`, and fails if it holds
/// `held`.
OpId findMisledReader(Facts& facts, VarId var, DataType held);

}  // namespace proglint
