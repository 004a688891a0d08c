#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace proglint {

enum class DataType : std::uint8_t {
  Unknown,
  Bool,
  Int8,
  Int16,
  Int32,
  Int64,
  UInt8,
  UInt16,
  UInt32,
  UInt64,
  Float8E4M3,
  Float8E5M2,
  Float16,
  BFloat16,
  Float32,
  Float64,
  Complex64,
  Complex128,
};

/// As Paddle's Python API spells it: "float32".
std::string_view dataTypeName(DataType type);
DataType dataTypeNamed(std::string_view name);

/// From the number that a ProgramDesc uses in tensor descriptions and `dtype` attributes.
DataType dataTypeFromCode(std::int64_t code);

/// 0 for Unknown.
std::int64_t elementBytes(DataType type);
bool isFloatingPoint(DataType type);

enum class VarKind : std::uint8_t {
  Unknown,
  DenseTensor,
  SelectedRows,
  TensorArray,
  FeedList,
  FetchList,
  StepScopes,
  RankTable,
  PlaceList,
  Reader,
  Raw,
  Tuple,
  String,
  Strings,
  Vocab,
  SparseCoo,
  SparseCsr,
  Vector,  ///< PIR's list of values.
  Stack,   ///< PIR's stack, its inlet or its outlet.
  Null,    ///< A PIR result that the op does not produce.
};

/// For messages: "dense tensor".
std::string_view varKindName(VarKind kind);

/// How a tensor of Paddle 3's automatic parallelism lies on a mesh of ranks.
struct Distribution {
  std::span<const std::int64_t> meshShape;
  /// Row by row.
  std::span<const std::int64_t> ranks;
  /// For each dimension of the tensor, the axis of the mesh that splits it, or -1.
  std::span<const std::int64_t> splitBy;
  /// The axes along which each rank holds one term of a sum.
  std::span<const std::int64_t> partialAxes;
  /// Some rank holds less than the whole shape.
  bool split = false;
};

/// A type as the file declares it. Paddle trusts little of it at run time.
struct Type {
  VarKind kind = VarKind::Unknown;
  DataType dataType = DataType::Unknown;
  /// Tells a scalar from a variable with no description: both have no dims.
  bool hasShape = false;
  std::int32_t lodLevel = 0;
  /// Any negative dimension is dynamic. Of a distributed tensor, those of this rank's share.
  std::span<const std::int64_t> dims;
  /// The element types of a Vector.
  const Type* firstMember = nullptr;
  std::uint32_t memberCount = 0;
  /// Null unless it is distributed.
  const Distribution* distribution = nullptr;

  [[nodiscard]] std::span<const Type> members() const { return {firstMember, memberCount}; }

  /// A dense tensor, selected rows or a tensor array: what eager deletion can free.
  [[nodiscard]] bool holdsTensors() const {
    return kind == VarKind::DenseTensor || kind == VarKind::SelectedRows ||
           kind == VarKind::TensorArray;
  }
};

/// Nothing if a dimension is dynamic or the product overflows.
std::optional<std::int64_t> elementCount(std::span<const std::int64_t> dims);

/// Nothing unless the element type and every dimension are known.
std::optional<std::int64_t> byteSize(const Type& type);

/// "[-1, 3, 224, 224]"
std::string formatDims(std::span<const std::int64_t> dims);

/// "float32[-1, 3]" for a dense tensor; other kinds are named.
std::string formatType(const Type& type);

}  // namespace proglint
