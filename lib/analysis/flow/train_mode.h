#pragma once

#include <vector>

#include "semantics/facts.h"

namespace proglint {

/// The ops that behave as in training, whatever the program is for.
struct TrainModeOps {
  explicit TrainModeOps(Facts& facts);

  /// `is_test` is off and they drop something.
  std::vector<OpId> dropouts;
  /// They normalise by the batch's own statistics: `use_global_stats` is off, and either `is_test`
  /// is off or `trainable_statistics` is on.
  std::vector<OpId> batchNorms;
  /// Batch norms that must go on using the statistics of the moment, in program order: they
  /// standardise a weight, or have constants in place of stored statistics.
  std::vector<OpId> standardisers;
};

}  // namespace proglint
