#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "analysis/advice/recomputation.h"

namespace proglint {

/// Cuts the forward pass where little crosses the cut.
class CheckpointChooser {
 public:
  CheckpointChooser(const ForwardPass& forward, const MemoryUsage& usage, RecomputeStyle style);

  /// What the whole forward pass keeps for the backward pass.
  [[nodiscard]] std::int64_t savedBytes() const { return savedUpTo_.back(); }

  /// Checkpoints with at most about `bytes` of that between one and the next.
  [[nodiscard]] std::vector<std::size_t> every(std::int64_t bytes) const;

  /// The segments that RecomputeOptimizer makes of them.
  [[nodiscard]] std::vector<Segment> segmentsOf(std::span<const std::size_t> checkpoints) const;

 private:
  struct Cut {
    std::uint32_t step = 0;
    std::size_t buffer = 0;
    std::int64_t crossingBytes = 0;
  };

  const ForwardPass& forward_;
  std::span<const Buffer> buffers_;
  /// For each number of steps.
  std::vector<std::int64_t> savedUpTo_;
  std::vector<Cut> cuts_;
};

/// The calls of layers in the forward pass, as the file names them.
class LayerChooser {
 public:
  LayerChooser(const ForwardPass& forward, const Recomputation& recomputation);

  /// The outermost layers that each keep at most `bytes`, in order. One that keeps more is taken
  /// if nothing inside it is.
  [[nodiscard]] std::vector<Segment> upTo(std::int64_t bytes) const;

 private:
  struct Call {
    Segment segment;
    /// 0 if it cannot be recomputed.
    std::int64_t droppedBytes = 0;
    std::vector<Call> inner;
  };

  static void choose(const std::vector<Call>& calls, std::int64_t bytes,
                     std::vector<Segment>& chosen);
  [[nodiscard]] std::vector<Call> callsIn(const Segment& outer, int depth) const;

  const ForwardPass& forward_;
  const Recomputation& recomputation_;
  std::vector<Call> calls_;
};

}  // namespace proglint
