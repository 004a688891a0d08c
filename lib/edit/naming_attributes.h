#pragma once

#include <cstdint>

#include "ir/program.h"

namespace proglint {

/// Where the texts of a ProgramDesc attribute are looked up, if they are names of variables.
enum class NameScope : std::uint8_t { NoNames, OwnBlock, SubBlock };

NameScope nameScopeOf(const TraitSet& traits, const Attribute& attribute);

/// The variable that `text`, one of the attribute's texts, stands for; or none.
VarId variableNamedBy(const Program& program, const Op& op, const Attribute& attribute,
                      std::string_view text);

}  // namespace proglint
