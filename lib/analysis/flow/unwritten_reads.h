#pragma once

#include <vector>

#include "semantics/facts.h"

namespace proglint {

/// The first read of a variable that cannot hold a value yet on any path.
struct UnwrittenRead {
  OpId op;
  const Slot* slot = nullptr;
  VarId var;
};

/// Whether the op is known to fail if what is in that slot holds nothing.
bool needsValue(const Facts& facts, const Op& op, const Slot& slot);

/// In a program with no feed op these include the inputs, which the caller feeds by name.
struct UnwrittenReads {
  explicit UnwrittenReads(Facts& facts);

  std::vector<UnwrittenRead> all;
};

}  // namespace proglint
