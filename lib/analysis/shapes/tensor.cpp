#include "analysis/shapes/tensor.h"

#include <vector>

namespace proglint::shapes {

Dim Tensor::symbolicBytes() const {
  if (kind == VarKind::SparseCoo || kind == VarKind::SparseCsr)
    return Dim::unknown(Origin(Cause::Data));
  if (kind != VarKind::Unknown && !Type{.kind = kind}.holdsTensors()) return 0;
  const Dim unknown = Dim::unknown(rankOrigin);
  Dim copies = 1;
  if (kind == VarKind::TensorArray) copies = values.empty() ? unknown : values.front();
  if (!ranked || dataType == DataType::Unknown) return copies * unknown;
  return copies * product(dims) * elementBytes(dataType);
}

std::optional<std::int64_t> Tensor::bytes() const {
  const Dim size = symbolicBytes();
  return size.known() ? std::optional(size.value()) : std::nullopt;
}

std::string formatShape(DimSpan dims) {
  std::vector<std::int64_t> numbers;
  for (const Dim dim : dims) numbers.push_back(dim.value());
  return formatDims(numbers);
}

std::string formatTensor(const Tensor& tensor) {
  if (!tensor.ranked) return std::string(varKindName(tensor.kind));
  return std::string(dataTypeName(tensor.dataType)) + formatShape(tensor.dims);
}

}  // namespace proglint::shapes
