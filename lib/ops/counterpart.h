#pragma once

#include <string_view>
#include <vector>

#include "ir/attribute_type.h"
#include "ops/release.h"

namespace proglint {

/// How a ProgramDesc spells a PIR op: Paddle's own renamings, from ops/counterparts/names.tsv,
/// with the words of ops/exceptions/counterparts.txt.
struct Counterpart {
  struct Pair {
    std::string_view name;
    std::string_view value;
  };

  /// The ProgramDesc op. Empty if there is none, though an adapter may write the op with others.
  std::string_view type;
  /// Both forms were run and gave the same results. No other op is converted.
  bool proven = false;
  /// PIR's name of an operand, result or attribute, and the ProgramDesc's.
  std::vector<Pair> renamed;
  /// An operand that becomes an attribute if it is constant, and a slot that takes it otherwise.
  std::vector<Pair> tensorSlots;
  /// An attribute that only PIR has, and the value at which it does nothing; `*` for any.
  std::vector<Pair> neutral;
  /// An attribute that only the ProgramDesc op has, and the value that it needs.
  std::vector<Pair> fixed;

  [[nodiscard]] std::string_view descName(std::string_view pirName) const;
};

/// `name` has no dialect and no in-place mark.
Counterpart counterpartOf(std::string_view name);

/// PIR's name for a ProgramDesc's op type, or the type itself.
std::string_view pirNameOf(std::string_view descType);

/// The value that Paddle gives to an attribute that a ProgramDesc op lacks.
struct AttributeDefault {
  std::string_view name;
  AttributeType type = AttributeType::Unknown;
  /// A boolean is 0 or 1, and a list has commas.
  std::string_view value;
};

std::vector<AttributeDefault> defaultsOf(const Release& release, std::string_view descType);

}  // namespace proglint
