#pragma once

#include "analysis/job/digest.h"
#include "analysis/shapes/shapes.h"

namespace proglint::job {

/// What a value hangs on, as far as it bears on whether ranks agree about it.
struct Grounds {
  /// Of the ops that compute it since it last came from a collective, and of the numbers in them.
  Digest form = 0;
  Digest numbers = 0;
  /// It hangs on inputs or random numbers; on some that no collective has evened out.
  bool onData = false;
  bool onOwnData = false;
  /// It is known to be true.
  bool holds = false;

  void join(const Grounds& other);
};

/// For each branch and loop, the grounds of its condition. Persistable variables are taken to
/// start alike on all ranks.
IdMap<OpId, Grounds> groundsOfConditions(Facts& facts, const Shapes& shapes);

}  // namespace proglint::job
