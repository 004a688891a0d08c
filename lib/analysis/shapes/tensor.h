#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>

#include "analysis/shapes/dim.h"
#include "ir/ids.h"
#include "ir/type.h"

namespace proglint::shapes {

class Engine;

/// A tensor of a higher rank is taken to have none. Paddle's own limit is 9.
inline constexpr std::size_t kMaxRank = 16;
/// The contents of a larger tensor are not followed.
inline constexpr std::size_t kMaxValues = 16;

/// What is known about a variable's value at one point of a run.
struct Tensor {
  VarKind kind = VarKind::DenseTensor;
  DataType dataType = DataType::Unknown;
  /// Whether `dims` says anything. If not, `rankOrigin` is why.
  bool ranked = false;
  /// False if it rests on a declaration that Paddle does not look at.
  bool trusted = true;
  /// No op has written it yet. Except on a ProgramPath, that is known only after a branch.
  bool unwritten = false;
  Origin rankOrigin{Cause::Undescribed};
  /// The variable that an operand or a list's member was read from.
  VarId var;
  std::uint32_t memberCount = 0;
  /// While upper bounds are sought: no element is negative or above this. Otherwise -1.
  std::int64_t mostElement = -1;
  const Tensor* firstMember = nullptr;
  /// Of a tensor array, those of each element.
  DimSpan dims;
  /// All elements of a small integer or boolean tensor, or none. Of a tensor array, its length.
  /// A floating-point tensor may have unknowns here, which keep the reason why.
  DimSpan values;
  /// All elements of a small floating-point tensor, or none.
  std::span<const double> reals;

  [[nodiscard]] std::size_t rank() const { return dims.size(); }
  /// The tensors of a PIR list.
  [[nodiscard]] std::span<const Tensor> members() const { return {firstMember, memberCount}; }
  /// Nothing if a dimension or the data type is unknown, or on overflow. A tensor array counts all
  /// of its elements; a list and whatever else holds no tensor of its own gives 0.
  [[nodiscard]] std::optional<std::int64_t> bytes() const;
  /// `bytes()` with what is unknown left symbolic.
  [[nodiscard]] Dim symbolicBytes() const;
};

/// "[-1, 3]"
std::string formatShape(DimSpan dims);
/// "float32[-1, 3]"
std::string formatTensor(const Tensor& tensor);

}  // namespace proglint::shapes
