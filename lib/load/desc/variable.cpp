#include "load/desc/variable.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <optional>

#include "load/desc/wire.h"

namespace proglint {
namespace {

struct KindCode {
  std::int64_t code;
  VarKind kind;
  /// The field of `VarType` that describes a variable of this kind, or 0.
  std::uint32_t field = 0;
};

constexpr std::uint32_t kDenseTensorField = 3;
constexpr std::uint32_t kTensorArrayField = 4;
constexpr std::uint32_t kLastTypeField = 12;

constexpr auto kKindCodes = std::to_array<KindCode>({
    {7, VarKind::DenseTensor, kDenseTensorField},
    {8, VarKind::SelectedRows, 2},
    {9, VarKind::FeedList},
    {10, VarKind::FetchList},
    {11, VarKind::StepScopes},
    {12, VarKind::RankTable},
    {13, VarKind::TensorArray, kTensorArrayField},
    {14, VarKind::PlaceList},
    {15, VarKind::Reader},
    {17, VarKind::Raw},
    {18, VarKind::Tuple},
    {25, VarKind::String, 8},
    {26, VarKind::Strings, 9},
    {27, VarKind::Vocab, 10},
    {28, VarKind::FeedList},
    {30, VarKind::SparseCoo, 11},
    {31, VarKind::SparseCsr, 12},
});

const KindCode* findKind(std::int64_t code) {
  const auto found = std::ranges::find(kKindCodes, code, &KindCode::code);
  return found == kKindCodes.end() ? nullptr : &*found;
}

/// Kinds and element types are one enum to Paddle's reader, which takes either in both places.
bool isTypeCode(std::int64_t code) {
  constexpr std::int64_t kSizeT = 19;
  constexpr std::int64_t kPString = 29;
  return dataTypeFromCode(code) != DataType::Unknown || findKind(code) != nullptr ||
         code == kSizeT || code == kPString;
}

}  // namespace

void TensorDescription::decode(std::string_view message) {
  typeCode = -1;
  dims.clear();
  WireReader reader(message);
  while (const std::uint32_t tag = reader.next()) {
    if (tag == varintTag(1)) {
      typeCode = reader.int32();
    } else if (tag == varintTag(2) || tag == bytesTag(2)) {
      reader.repeated([&](WireReader& from) { dims.push_back(from.int64()); });
    } else {
      reader.skip();
    }
  }
}

void VariableDecoder::decodeTensor(std::string_view message, Type& type, std::string& defect) {
  tensor_.decode(message);
  type.dataType = dataTypeFromCode(tensor_.typeCode);
  type.dims = arena_.copy(tensor_.dims);
  type.hasShape = true;
  if (tensor_.typeCode == -1) {
    defect = "has no element type";
  } else if (type.dataType == DataType::Unknown && !isTypeCode(tensor_.typeCode)) {
    defect = fmt::format("has element type {}, which Paddle does not know", tensor_.typeCode);
  }
}

void VariableDecoder::decodeLodTensor(std::string_view message, Type& type, std::string& defect) {
  WireReader reader(message);
  while (const std::uint32_t tag = reader.next()) {
    if (tag == bytesTag(1)) {
      decodeTensor(reader.bytes(), type, defect);
    } else if (tag == varintTag(2)) {
      type.lodLevel = static_cast<std::int32_t>(reader.int32());
    } else {
      reader.skip();
    }
  }
  if (!type.hasShape) defect = "has a description with no tensor in it";
}

Type VariableDecoder::decodeType(std::string_view message, std::string& defect) {
  std::optional<std::int64_t> code;
  std::array<std::optional<std::string_view>, kLastTypeField + 1> descriptions;
  WireReader reader(message);
  while (const std::uint32_t tag = reader.next()) {
    const std::uint32_t field = tag >> 3U;
    if (tag == varintTag(1)) {
      code = reader.int32();
    } else if (tag == bytesTag(field) && field <= kLastTypeField) {
      descriptions[field] = reader.bytes();
    } else {
      reader.skip();
    }
  }
  Type type;
  const KindCode* kind = code ? findKind(*code) : nullptr;
  if (!code) {
    defect = "has no kind";
  } else if (kind == nullptr && !isTypeCode(*code)) {
    defect = fmt::format("is of kind {}, which Paddle does not know", *code);
  }
  if (kind == nullptr) return type;
  type.kind = kind->kind;
  if (const auto& description = descriptions[kind->field]) {
    const bool hasLod = kind->field == kDenseTensorField || kind->field == kTensorArrayField;
    hasLod ? decodeLodTensor(*description, type, defect) : decodeTensor(*description, type, defect);
  }
  return type;
}

Variable VariableDecoder::decode(std::string_view message, std::string& defect) {
  Variable var;
  bool hasType = false;
  WireReader reader(message);
  while (const std::uint32_t tag = reader.next()) {
    switch (tag) {
      case bytesTag(1):
        var.name = reader.bytes();
        break;
      case bytesTag(2): {
        const std::string_view type = reader.bytes();
        var.type = seen_.get(type, defect, [&] { return decodeType(type, defect); });
        hasType = true;
        break;
      }
      case varintTag(3):
        var.persistable = reader.boolean();
        break;
      case varintTag(4):
        var.needCheckFeed = reader.boolean();
        break;
      case varintTag(5):
        var.isParameter = reader.boolean();
        break;
      default:
        reader.skip();
    }
  }
  if (!hasType) defect = "has no type";
  if (var.name.data() == nullptr) defect = "has no name";
  return var;
}

}  // namespace proglint
