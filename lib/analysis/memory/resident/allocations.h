#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>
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

  static constexpr std::size_t kNone = std::numeric_limits<std::size_t>::max();

  /// Gives what `release` takes.
  std::size_t allocate(std::int64_t bytes, ResidentPart part) {
    // No machine has that much, and below it no sum overflows.
    bytes = std::min(bytes, kMaxTotalBytes / 2 - askedBytes);
    askedBytes += bytes;
    requests.push_back({Request::Kind::Allocate, part, running, bytes});
    return requests.size() - 1;
  }

  void release(std::size_t allocation) {
    if (allocation == kNone) return;
    const Request made = requests[allocation];
    requests.push_back({Request::Kind::Release, made.part, running, made.bytes, allocation});
  }

  void churn(std::int64_t bytes) {
    requests.push_back({.kind = Request::Kind::Churn, .bytes = bytes});
  }

  /// Code that is paged in, and small objects that stay.
  std::int64_t ownBytes = 0;
  std::vector<Request> requests;
  std::int64_t askedBytes = 0;
  /// The op that new requests are for.
  OpId running;
};

}  // namespace proglint
