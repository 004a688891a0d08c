#pragma once

#include <initializer_list>
#include <span>
#include <string_view>

#include "edit/convert/op_conversion.h"

namespace proglint {

/// Writes a PIR op for which the tables of ops/counterpart.h are not enough.
using DescAdapter = void (*)(OpConversion&);

/// By the name without its dialect and its in-place mark; null if the tables do.
DescAdapter findDescAdapter(std::string_view name);

namespace to_desc {

struct Row {
  std::string_view op;
  DescAdapter adapter;
};

// A file each.
std::span<const Row> arrayAdapters();
std::span<const Row> complexAdapters();
std::span<const Row> composedAdapters();
std::span<const Row> creationAdapters();
std::span<const Row> indexingAdapters();
std::span<const Row> layerAdapters();
std::span<const Row> mathAdapters();
std::span<const Row> shapeAdapters();

Ref unary(Draft& draft, std::string_view type, Ref x, std::initializer_list<Setting> settings = {});
Ref binary(Draft& draft, std::string_view type, Ref x, Ref y, const Type& result);
/// `type` is an op that compares `x` with the number.
Ref compare(Draft& draft, std::string_view type, Ref x, double bound);

/// A tensor of `type`, whose dims are all known, with that number in every element.
Ref fill(Draft& draft, const Type& type, const Attribute& number);
/// The same with one element and one dimension.
Ref number(Draft& draft, DataType type, const Attribute::Value& value);
/// A tensor of `type` with these elements.
Ref spellOut(Draft& draft, const Type& type, const Attribute& elements);
/// The dims of a tensor, as 32-bit integers.
Ref shapeOf(Draft& draft, Ref tensor);
/// Makes a computed list of sizes 32 bits wide, as Paddle Lite and older kernels need it.
void narrowSizes(OpConversion& op, std::string_view operand);

inline bool isComplex(DataType type) {
  return type == DataType::Complex64 || type == DataType::Complex128;
}

/// Each element of its first result is one of its first operand's, or of its table's.
bool onlyMovesElements(std::string_view pirName);
/// It moves, picks or tests elements, so a wider data type changes nothing.
bool isExactInAnyType(std::string_view pirName);
/// After any op: marks the results that hold positions, which need no care as an index.
void noteSigns(OpConversion& op);

}  // namespace to_desc
}  // namespace proglint
