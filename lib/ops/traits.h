#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "ir/program.h"

namespace proglint {

enum class Trait : std::uint8_t {
#define PROGLINT_TRAIT(name) name,
#include "ops/traits.inc"
#undef PROGLINT_TRAIT
};

/// What PIR's JSON shortens to `p`.
inline constexpr std::string_view kParameterOpType = "builtin.parameter";

/// From the generated tables of all releases, and from ops/exceptions/traits.txt.
TraitSet traitsOf(std::string_view type, Format format);

/// Its results depend on its inputs alone, and it does nothing else.
inline bool isPure(const Op& op) { return op.is(Trait::SelfContained) && !op.is(Trait::Random); }

/// The name without PIR's in-place mark: `sgd` for `pd_op.sgd_`.
std::string_view plainName(const Op& op);

/// Of PIR's dialect for the user's own ops.
bool isInCustomDialect(std::string_view type);

/// Listing an op under `custom-ops` covers its in-place form and its gradient ops too.
bool isListedCustomOp(const Op& op, std::span<const std::string> customOps);

}  // namespace proglint
