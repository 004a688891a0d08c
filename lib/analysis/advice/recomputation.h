#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "analysis/advice/forward_pass.h"

namespace proglint {

/// The forward steps [begin, end), which run again in the backward pass.
struct Segment {
  std::uint32_t begin = 0;
  std::uint32_t end = 0;
  /// The layer that is exactly these steps, if any.
  std::string_view layer;
};

/// What a user asks Paddle for.
struct RecomputePlan {
  std::vector<Segment> segments;
  /// The buffers that bound the segments, where Paddle takes checkpoints.
  std::vector<std::size_t> checkpoints;
};

/// Paddle's two ways to rewrite a program.
enum class RecomputeStyle : std::uint8_t {
  /// RecomputeOptimizer: what a later forward op reads is kept, and the rest is made again.
  Checkpoints,
  /// `recompute()` in PIR: an op runs again if its segment reads its result.
  Calls,
};

/// Plays Paddle's rewriting on the lifetimes of the buffers.
class Recomputation {
 public:
  /// Both must outlive this.
  Recomputation(const ForwardPass& forward, std::span<const Buffer> buffers, RecomputeStyle style)
      : forward_(forward), buffers_(buffers), style_(style) {}

  /// The segments must be in order, and must not overlap.
  [[nodiscard]] std::int64_t peakWith(std::span<const Segment> segments) const;

  /// The steps of the segment that run again.
  [[nodiscard]] std::vector<std::uint32_t> rerunSteps(const Segment& segment) const;

  /// What the forward pass no longer keeps for the backward pass.
  [[nodiscard]] std::int64_t droppedBytes(const Segment& segment) const;

 private:
  [[nodiscard]] bool isMadeAgain(std::size_t buffer, const Segment& segment) const;
  /// The first backward step that needs the copy; past the end if none does.
  [[nodiscard]] std::uint32_t placeOfCopy(const Segment& segment,
                                          std::span<const std::uint32_t> rerun) const;

  const ForwardPass& forward_;
  std::span<const Buffer> buffers_;
  RecomputeStyle style_;
};

}  // namespace proglint
