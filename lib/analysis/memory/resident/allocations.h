#pragma once

#include <cstdint>
#include <vector>

#include "analysis/memory/resident/resident.h"

namespace proglint {

enum class PredictorMode : std::uint8_t { Plain, Default };

/// What the predictor asks of malloc, in order.
struct Allocations {
  struct Request {
    enum class Kind : std::uint8_t {
      Allocate,
      Release,
      /// Many small objects that live for a moment.
      Churn,
    };

    Kind kind = Kind::Allocate;
    ResidentPart part = ResidentPart::Tensors;
    /// The op that is running, if any.
    OpId op;
    std::int64_t bytes = 0;
    /// For a release, the position of the request that it undoes.
    std::size_t allocation = 0;
  };

  /// Code that is paged in, and small objects that stay.
  std::int64_t ownBytes = 0;
  std::vector<Request> requests;
};

/// From the predictor's creation to the end of its first run. `usage` must be complete.
Allocations predictorAllocations(Facts& facts, const MemoryUsage& usage, PredictorMode mode);

}  // namespace proglint
