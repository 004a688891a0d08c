#include "load/pir/values.h"

#include <algorithm>
#include <array>
#include <limits>
#include <utility>
#include <vector>

namespace proglint {
namespace {

template <class Value, std::size_t Size>
Value lookUpTag(const std::array<std::pair<std::string_view, Value>, Size>& table,
                const JsonNode& node) {
  const std::string_view tag = node["#"].text();
  for (const auto& [name, value] : table) {
    if (name == tag) return value;
  }
  return Value::Unknown;
}

template <class Value, std::size_t Size>
std::string_view tagOf(const std::array<std::pair<std::string_view, Value>, Size>& table,
                       Value wanted) {
  const auto found = std::ranges::find(table, wanted, &std::pair<std::string_view, Value>::second);
  return found == table.end() ? "" : found->first;
}

constexpr auto kElementTags = std::to_array<std::pair<std::string_view, DataType>>({
    {"0.t_f32", DataType::Float32},
    {"0.t_i64", DataType::Int64},
    {"0.t_i32", DataType::Int32},
    {"0.t_bool", DataType::Bool},
    {"0.t_ui8", DataType::UInt8},
    {"0.t_f16", DataType::Float16},
    {"0.t_bf16", DataType::BFloat16},
    {"0.t_f64", DataType::Float64},
    {"0.t_i8", DataType::Int8},
    {"0.t_i16", DataType::Int16},
    {"0.t_c64", DataType::Complex64},
    {"0.t_c128", DataType::Complex128},
    {"0.t_f8e4m3fn", DataType::Float8E4M3},
    {"0.t_f8e5m2", DataType::Float8E5M2},
});

constexpr auto kKindTags = std::to_array<std::pair<std::string_view, VarKind>>({
    {"0.t_dtensor", VarKind::DenseTensor},
    {"NULL", VarKind::Null},
    {"0.t_vec", VarKind::Vector},
    {"1.t_dense_tensor_array", VarKind::TensorArray},
    {"1.t_selected_rows", VarKind::SelectedRows},
    {"1.t_sparse_coo_tensor", VarKind::SparseCoo},
    {"1.t_sparse_csr_tensor", VarKind::SparseCsr},
    {"2.t_stack", VarKind::Stack},
    {"2.t_inlet", VarKind::Stack},
    {"2.t_outlet", VarKind::Stack},
});

constexpr auto kAttributeTags = std::to_array<std::pair<std::string_view, AttributeType>>({
    {"0.a_str", AttributeType::String},
    {"0.a_bool", AttributeType::Bool},
    {"0.a_i32", AttributeType::Int},
    {"0.a_array", AttributeType::EmptyList},
    {"0.a_i64", AttributeType::Long},
    {"0.a_f32", AttributeType::Float},
    {"0.a_f64", AttributeType::Double},
    {"1.a_intarray", AttributeType::IntArray},
    {"1.a_dtype", AttributeType::DataType},
    {"1.a_place", AttributeType::Place},
    {"1.a_scalar", AttributeType::Scalar},
    {"4.a_op_dist", AttributeType::Longs},
});

template <class T, class Convert>
std::span<const T> convertEach(const JsonNode& array, Arena& arena, Convert convert) {
  const auto elements = array.elements();
  const std::span<T> stored = arena.make<T>(elements.size());
  std::ranges::transform(elements, stored.begin(), convert);
  return stored;
}

std::span<const std::int64_t> wholeNumbers(const JsonNode& array, Arena& arena) {
  return convertEach<std::int64_t>(array, arena, [](const JsonNode& n) { return n.integer(); });
}

/// JSON has no spelling for infinity or NaN, so these stand under another key.
double realOf(const JsonNode& value) {
  using Limits = std::numeric_limits<double>;
  const std::string_view special = value["VD"].text();
  if (special.empty()) return value["D"].real();
  if (special == "NaN" || special == "NAN") return Limits::quiet_NaN();
  return special == "-INF" ? -Limits::infinity() : Limits::infinity();
}

void decodeArray(const JsonNode& array, Arena& arena, Attribute& attribute) {
  using enum AttributeType;
  if (array.elements().empty()) return;
  const AttributeType element = lookUpTag(kAttributeTags, array.at(0));
  const auto differs = [&](const JsonNode& n) { return n["#"].text() != array.at(0)["#"].text(); };
  if (std::ranges::any_of(array.elements(), differs)) {
    attribute.type = Scalars;
    attribute.value = convertEach<double>(array, arena, realOf);
  } else if (element == Int || element == Long || element == Bool) {
    attribute.type = element == Int ? Ints : Longs;
    if (element == Bool) attribute.type = Bools;
    attribute.value =
        convertEach<std::int64_t>(array, arena, [](const JsonNode& n) { return n["D"].integer(); });
  } else if (element == Float || element == Double) {
    attribute.type = element == Float ? Floats : Doubles;
    attribute.value = convertEach<double>(array, arena, realOf);
  } else if (element == String) {
    attribute.type = Strings;
    attribute.value = convertEach<std::string_view>(
        array, arena, [](const JsonNode& n) { return n["D"].text(); });
  } else {
    attribute.type = Unknown;
  }
}

Type decodeLocalType(const JsonNode& node, Arena& arena) {
  Type type{.kind = lookUpTag(kKindTags, node)};
  const JsonNode& data = node["D"];
  if (type.kind != VarKind::Vector && data.at(1).is(JsonNode::Kind::Array)) {
    type.dataType = lookUpTag(kElementTags, data.at(0));
    type.dims = wholeNumbers(data.at(1), arena);
    type.hasShape = true;
  }
  return type;
}

/// A mesh is its shape, its ranks and the names of its axes.
std::span<const std::int64_t> ranksOfMesh(const JsonNode& mesh, Arena& arena) {
  return wholeNumbers(mesh["D"].at(1), arena);
}

/// A distributed type is the whole tensor's, its place on a mesh, and the dims of this rank's
/// share.
Type decodeUnnestedType(const JsonNode& node, Arena& arena) {
  if (node["#"].text() != "4.t_dist_dtensor") return decodeLocalType(node, arena);
  const JsonNode& data = node["D"];
  const JsonNode& placement = data.at(1)["D"];
  Type type = decodeLocalType(data.at(0), arena);
  Distribution& distribution = arena.make<Distribution>(1).front();
  distribution = {
      .meshShape = wholeNumbers(placement.at(0)["D"].at(0), arena),
      .ranks = ranksOfMesh(placement.at(0), arena),
      .splitBy = wholeNumbers(placement.at(1), arena),
      .partialAxes = convertEach<std::int64_t>(
          placement.at(2), arena, [](const JsonNode& axis) { return axis.at(0).integer(); })};
  distribution.split =
      std::ranges::any_of(distribution.splitBy, [](std::int64_t axis) { return axis >= 0; });
  type.hasShape = type.hasShape && data.at(2).is(JsonNode::Kind::Array);
  type.dims = wholeNumbers(data.at(2), arena);
  type.distribution = &distribution;
  return type;
}

}  // namespace

std::string_view pirTagOf(DataType type) { return tagOf(kElementTags, type); }
std::string_view pirTagOf(AttributeType type) { return tagOf(kAttributeTags, type); }

Type decodePirType(const JsonNode& node, Arena& arena) {
  Type type = decodeUnnestedType(node, arena);
  if (type.kind == VarKind::Vector) {
    const auto members = convertEach<Type>(node["D"], arena, [&](const JsonNode& member) {
      return decodeUnnestedType(member, arena);
    });
    type.firstMember = members.data();
    type.memberCount = static_cast<std::uint32_t>(members.size());
  }
  return type;
}

Attribute decodePirAttribute(const JsonNode& entry, Arena& arena) {
  using enum AttributeType;
  const JsonNode& value = entry["AT"];
  const JsonNode& data = value["D"];
  Attribute attribute{.name = entry["N"].text(), .type = lookUpTag(kAttributeTags, value)};
  switch (attribute.type) {
    case Bool:
    case Int:
    case Long:
      attribute.value = data.integer();
      break;
    case Float:
    case Double:
      attribute.value = realOf(value);
      break;
    case String:
    case DataType:
      attribute.value = data.text();
      break;
    case IntArray:
      attribute.value = wholeNumbers(data, arena);
      break;
    case Longs:
      // Of an op's distribution, the ranks that run it. Its operands' types repeat the rest.
      attribute.value = ranksOfMesh(data.at(0), arena);
      break;
    case Place:
      attribute.value = data.at(0).integer();
      break;
    case Scalar:
      // Its data type, then the number.
      attribute.value = data.at(1).isWhole() ? Attribute::Value(data.at(1).integer())
                                             : Attribute::Value(data.at(1).real());
      break;
    case EmptyList:
      decodeArray(data, arena, attribute);
      break;
    default:
      break;
  }
  return attribute;
}

}  // namespace proglint
