#include "targets/signature.h"

#include <fmt/format.h>

#include <array>

#include "support/contains.h"
#include "support/text.h"
#include "targets/profile.h"

namespace proglint {
namespace {

bool isWider(AttributeType stored, AttributeType declared) {
  using enum AttributeType;
  constexpr std::array kWidenings{std::pair(Long, Int), std::pair(Longs, Ints),
                                  std::pair(Doubles, Floats), std::pair(Double, Float)};
  return contains(kWidenings, std::pair(stored, declared));
}

bool isRefused(AttributeType stored, AttributeType declared, bool pir) {
  if (pir) return isWider(stored, declared) || isWider(declared, stored);
  // A ProgramDesc's reader widens any number, but narrows only a single real one.
  return isWider(stored, declared) && stored != AttributeType::Double;
}

}  // namespace

Signature::Signature(std::string_view line, bool pir) {
  if (pir) operands_ = takeNumber(line);
  for (const std::string_view word : split(line, ' ')) {
    const std::size_t colon = word.find(':');
    if (colon == std::string_view::npos) continue;
    attributes_.emplace_back(word.substr(0, colon), attributeTypeNamed(word.substr(colon + 1)));
  }
}

std::string Signature::misfit(const Op& op) const {
  const bool pir = operands_.has_value();
  if (pir && std::cmp_not_equal(*operands_, op.inputs.size())) {
    return fmt::format("has {}, not {}", counted(op.inputs.size(), "operand"), *operands_);
  }
  for (const auto& [name, declared] : attributes_) {
    const Attribute* stored = op.attribute(name);
    if (stored == nullptr && pir) return fmt::format("has no attribute `{}`", name);
    if (stored != nullptr && isRefused(stored->type, declared, pir)) {
      return fmt::format("has `{}` of type {}, not {}", name, attributeTypeName(stored->type),
                         attributeTypeName(declared));
    }
  }
  return "";
}

}  // namespace proglint
