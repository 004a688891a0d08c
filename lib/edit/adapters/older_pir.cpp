#include <fmt/format.h>

#include <algorithm>

#include "edit/adapters/rewrite.h"
#include "edit/attribute_values.h"
#include "ops/traits.h"
#include "support/sorted_rows.h"
#include "support/text.h"

namespace proglint::rewrites {
namespace {

/// A rounded scale can give another size, and a 64-bit result would show any rounded number.
bool mayRound(const Program& program, const Op& op) {
  if (op.writes.empty() || plainName(op).ends_with("_interp")) return false;
  const DataType type = program[op.writes.front()].type.dataType;
  return isFloatingPoint(type) && type != DataType::Float64;
}

bool isWidthOf(AttributeType stored, AttributeType declared) {
  using enum AttributeType;
  return std::ranges::any_of(
      std::initializer_list<std::pair<AttributeType, AttributeType>>{
          {Long, Int}, {Longs, Ints}, {Double, Float}, {Doubles, Floats}},
      [&](auto pair) {
        return pair == std::pair(stored, declared) || pair == std::pair(declared, stored);
      });
}

/// `signature` is the profile's: the count of operands, then `name:type` for each attribute.
void retype(const RewriteRound& round, const Op& op, std::string_view signature) {
  Arena arena;
  for (std::string_view word : split(signature, ' ')) {
    const Attribute* stored = op.attribute(takeUntil(word, ':'));
    const AttributeType declared = attributeTypeNamed(word);
    if (stored == nullptr || !isWidthOf(stored->type, declared)) continue;
    const bool rounds = (declared == AttributeType::Float || declared == AttributeType::Floats) &&
                        !fitsFloat(stored->value);
    const auto value = castValue(stored->value, declared, arena);
    if (!value || (rounds && !mayRound(round.facts.program, op))) continue;
    round.editor.setAttribute(op.id, {stored->name, declared, *value});
    round.record(op, fmt::format("now stores `{}` as {}", stored->name, word));
  }
}

}  // namespace

/// Paddle upgrades an older file as it loads it, and takes a newer one as it is.
void olderPir(const RewriteRound& round) {
  const Program& program = round.facts.program;
  const int version = round.target.profile.number("about", "pir-version");
  if (!round.target.isPaddle() || program.version <= version) return;
  for (const Op& op : program.ops) {
    if (const auto signature = round.target.profile.find("signature", op.type)) {
      retype(round, op, *signature);
    }
  }
  round.editor.setVersion(version);
  round.record(
      fmt::format("the file version is now {}, and was {}", version, program.version.value_or(0)));
}

}  // namespace proglint::rewrites
