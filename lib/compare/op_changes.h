#pragma once

#include <string_view>
#include <vector>

#include "compare/op_alignment.h"
#include "compare/parameter_changes.h"
#include "semantics/facts.h"

namespace proglint {

struct OpPair {
  OpId before;
  OpId after;
};

struct AttributeChange {
  OpPair ops;
  std::string_view name;
  /// Null on the side that lacks it.
  const Attribute* before = nullptr;
  const Attribute* after = nullptr;
};

/// An input that gets another value, though no op was added or removed in between.
struct Rewiring {
  OpPair ops;
  std::string_view slot;
  /// None on the side where the input is empty.
  VarId before;
  VarId after;
};

struct MovedFree {
  /// The ops that free it; none on a side that keeps it.
  OpPair ops;
  VarId before;
  VarId after;
};

/// Each list is in the order of the program.
struct OpChanges {
  OpChanges(Facts& before, Facts& after, const OpAlignment& alignment,
            const ParameterChanges& parameters);

  std::vector<OpId> removed;
  std::vector<OpId> added;
  std::vector<AttributeChange> attributes;
  std::vector<Rewiring> rewirings;
  /// Ops whose block is now run by another op than the partner of its old owner.
  std::vector<OpPair> relocated;
  std::vector<MovedFree> frees;
};

}  // namespace proglint
