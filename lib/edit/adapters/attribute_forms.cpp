#include <fmt/format.h>

#include <algorithm>

#include "edit/adapters/rewrite.h"
#include "edit/attribute_values.h"
#include "edit/desc/op_forms.h"
#include "support/contains.h"
#include "support/sorted_rows.h"

namespace proglint::rewrites {
namespace {

using Words = std::vector<std::string_view>;

void retype(const RewriteRound& round, const Op& op, const Attribute& stored, AttributeType type) {
  Arena arena;
  const bool isFloat = type == AttributeType::Float || type == AttributeType::Floats;
  const auto value = castValue(stored.value, type, arena);
  if (!value || type == stored.type || (isFloat && !fitsFloat(stored.value))) return;
  round.editor.setAttribute(op.id, {stored.name, type, *value});
  round.record(op, fmt::format("now stores `{}` as {}", stored.name, attributeTypeName(type)));
}

/// `refused` is the profile's: `-name` for an absent attribute, and `name:type`.
void suitConverter(const RewriteRound& round, const Op& op, const OpForm& form,
                   const Words& refused) {
  for (const Attribute& fallback : form.defaults) {
    // Paddle's predictor overrides the default of `is_test`.
    if (op.attribute(fallback.name) != nullptr || fallback.name == "is_test" ||
        !contains(refused, fmt::format("-{}", fallback.name))) {
      continue;
    }
    round.editor.setAttribute(op.id, fallback);
    round.record(op, fmt::format("now stores the default value of `{}`", fallback.name));
  }
  for (const Attribute& stored : op.attributes) {
    const auto isRefused = [&](AttributeType type) {
      return contains(refused, fmt::format("{}:{}", stored.name, attributeTypeName(type)));
    };
    const AttributeType declared = form.typeOf(stored.name);
    if (isRefused(stored.type) && !isRefused(declared)) retype(round, op, stored, declared);
  }
}

/// `declared` is the profile's: `name:type`. Paddle widens what is narrower by itself.
void suitPaddle(const RewriteRound& round, const Op& op, const Words& declared) {
  using enum AttributeType;
  for (std::string_view word : declared) {
    const Attribute* stored = op.attribute(takeUntil(word, ':'));
    if (stored == nullptr) continue;
    const std::pair change(stored->type, attributeTypeNamed(word));
    if (change == std::pair(Long, Int) || change == std::pair(Longs, Ints) ||
        change == std::pair(Doubles, Floats)) {
      retype(round, op, *stored, change.second);
    }
  }
}

}  // namespace

void attributeForms(const RewriteRound& round) {
  const Program& program = round.facts.program;
  const Profile& profile = round.target.profile;
  OpForms forms(allReleases().front());
  const auto refused =
      perOpType(program, [&](const Op& op) { return profile.words("refuses", op.type); });
  const auto declared =
      perOpType(program, [&](const Op& op) { return profile.words("attributes", op.type); });
  for (const Op& op : program.ops) {
    const OpForm* form = refused[op.typeIndex].empty() ? nullptr : forms.find(op.type);
    if (form != nullptr) suitConverter(round, op, *form, refused[op.typeIndex]);
    suitPaddle(round, op, declared[op.typeIndex]);
  }
}

}  // namespace proglint::rewrites
