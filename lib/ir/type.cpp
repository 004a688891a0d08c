#include "ir/type.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>

#include "support/checked.h"

namespace proglint {
namespace {

struct DataTypeFacts {
  std::string_view name;
  int code;
  int bytes;
};

/// In the order of DataType.
constexpr auto kDataTypes = std::to_array<DataTypeFacts>({
    {"unknown", -1, 0},
    {"bool", 0, 1},
    {"int8", 21, 1},
    {"int16", 1, 2},
    {"int32", 2, 4},
    {"int64", 3, 8},
    {"uint8", 20, 1},
    {"uint16", 36, 2},
    {"uint32", 37, 4},
    {"uint64", 38, 8},
    {"float8_e4m3fn", 32, 1},
    {"float8_e5m2", 33, 1},
    {"float16", 4, 2},
    {"bfloat16", 22, 2},
    {"float32", 5, 4},
    {"float64", 6, 8},
    {"complex64", 23, 8},
    {"complex128", 24, 16},
});
static_assert(kDataTypes.size() == static_cast<std::size_t>(DataType::Complex128) + 1);

/// In the order of VarKind.
constexpr auto kVarKindNames = std::to_array<std::string_view>({"variable of unknown kind",
                                                                "dense tensor",
                                                                "selected rows",
                                                                "tensor array",
                                                                "feed list",
                                                                "fetch list",
                                                                "step scopes",
                                                                "rank table",
                                                                "place list",
                                                                "reader",
                                                                "raw variable",
                                                                "tuple",
                                                                "string",
                                                                "string list",
                                                                "vocabulary",
                                                                "sparse COO tensor",
                                                                "sparse CSR tensor",
                                                                "list of values",
                                                                "stack",
                                                                "absent result"});
static_assert(kVarKindNames.size() == static_cast<std::size_t>(VarKind::Null) + 1);

template <class Key, class Member>
DataType findDataType(const Key& key, Member member) {
  const auto found = std::ranges::find(kDataTypes, key, member);
  return found == kDataTypes.end() ? DataType::Unknown
                                   : static_cast<DataType>(found - kDataTypes.begin());
}

}  // namespace

std::string_view dataTypeName(DataType type) {
  return kDataTypes[static_cast<std::size_t>(type)].name;
}

DataType dataTypeNamed(std::string_view name) { return findDataType(name, &DataTypeFacts::name); }

DataType dataTypeFromCode(std::int64_t code) { return findDataType(code, &DataTypeFacts::code); }

std::int64_t elementBytes(DataType type) {
  return kDataTypes[static_cast<std::size_t>(type)].bytes;
}

bool isFloatingPoint(DataType type) {
  return type >= DataType::Float8E4M3 && type <= DataType::Float64;
}

std::string_view varKindName(VarKind kind) { return kVarKindNames[static_cast<std::size_t>(kind)]; }

std::optional<std::int64_t> elementCount(std::span<const std::int64_t> dims) {
  std::optional<std::int64_t> count = 1;
  for (const std::int64_t dim : dims) {
    if (dim < 0 || !count) return std::nullopt;
    count = checkedMultiply(*count, dim);
  }
  return count;
}

std::optional<std::int64_t> byteSize(const Type& type) {
  if (!type.hasShape || type.dataType == DataType::Unknown) return std::nullopt;
  const auto count = elementCount(type.dims);
  return count ? checkedMultiply(*count, elementBytes(type.dataType)) : std::nullopt;
}

std::string formatDims(std::span<const std::int64_t> dims) {
  return fmt::format("[{}]", fmt::join(dims, ", "));
}

std::string formatType(const Type& type) {
  if (!type.hasShape) return std::string(varKindName(type.kind));
  const std::string tensor = std::string(dataTypeName(type.dataType)) + formatDims(type.dims);
  return type.kind == VarKind::DenseTensor
             ? tensor
             : fmt::format("{} of {}", varKindName(type.kind), tensor);
}

}  // namespace proglint
