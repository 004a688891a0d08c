#include "analysis/advice/recomputation.h"

#include <algorithm>
#include <limits>
#include <numeric>
#include <utility>

#include "analysis/advice/buffer_index.h"

namespace proglint {
namespace {

/// The copy of a segment, and the step before which it goes.
struct Rerun {
  const Segment* segment = nullptr;
  std::vector<std::uint32_t> steps;
  std::uint32_t before = 0;
};

}  // namespace

bool Recomputation::isMadeAgain(std::size_t buffer, const Segment& segment) const {
  const ForwardPass::Uses& uses = forward_.uses[buffer];
  return !uses.isPinned && (style_ == RecomputeStyle::Calls || uses.lastForward < segment.end);
}

std::vector<std::uint32_t> Recomputation::rerunSteps(const Segment& segment) const {
  const auto callsForRerun = [&](std::size_t buffer) {
    if (style_ == RecomputeStyle::Checkpoints) return isMadeAgain(buffer, segment);
    return forward_.uses[buffer].firstForward.value_or(segment.end) < segment.end;
  };
  std::vector<std::uint32_t> steps;
  for (std::uint32_t at = segment.begin; at < segment.end; ++at) {
    const ForwardPass::Step& step = forward_.steps[at];
    if (step.canRerun && std::ranges::any_of(step.makes, callsForRerun)) steps.push_back(at);
  }
  return steps;
}

std::int64_t Recomputation::droppedBytes(const Segment& segment) const {
  std::int64_t bytes = 0;
  for (const std::uint32_t at : rerunSteps(segment)) {
    for (const std::size_t buffer : forward_.steps[at].makes) {
      if (forward_.uses[buffer].isSaved && isMadeAgain(buffer, segment))
        bytes += buffers_[buffer].bytes;
    }
  }
  return bytes;
}

std::uint32_t Recomputation::placeOfCopy(const Segment& segment,
                                         std::span<const std::uint32_t> rerun) const {
  constexpr std::uint32_t kNever = std::numeric_limits<std::uint32_t>::max();
  std::uint32_t place = kNever;
  for (const std::uint32_t at : rerun) {
    for (const std::size_t buffer : forward_.steps[at].makes) {
      if (isMadeAgain(buffer, segment))
        place = std::min(place, forward_.uses[buffer].firstBackward.value_or(kNever));
    }
  }
  // RecomputeOptimizer puts it before all of the segment's gradient ops.
  for (std::uint32_t at = segment.begin; at < segment.end; ++at) {
    for (const std::size_t buffer : forward_.steps[at].makes)
      place = std::min(place, forward_.uses[buffer].gradientRead.value_or(kNever));
  }
  return place;
}

std::int64_t Recomputation::peakWith(std::span<const Segment> segments) const {
  std::uint32_t length = 0;
  for (const Buffer& buffer : buffers_) length = std::max(length, buffer.last + 1);
  // Where each step lies once the copies are in place.
  std::vector<std::uint32_t> moved(length, 1);
  std::vector<Rerun> reruns;
  for (const Segment& segment : segments) {
    Rerun rerun{&segment, rerunSteps(segment)};
    rerun.before = placeOfCopy(segment, rerun.steps);
    if (rerun.before >= length) continue;
    moved[rerun.before] += static_cast<std::uint32_t>(rerun.steps.size());
    reruns.push_back(std::move(rerun));
  }
  std::partial_sum(moved.begin(), moved.end(), moved.begin());

  std::vector<Buffer> changed(buffers_.begin(), buffers_.end());
  for (Buffer& buffer : changed) buffer = {moved[buffer.first], moved[buffer.last], buffer.bytes};
  std::vector<std::uint32_t> copiesBefore(length);
  std::vector<std::size_t> holder(buffers_.size());
  std::iota(holder.begin(), holder.end(), std::size_t{0});
  for (const Rerun& rerun : reruns) {
    std::vector<std::size_t> copied;
    copiesBefore[rerun.before] += static_cast<std::uint32_t>(rerun.steps.size());
    std::uint32_t now = moved[rerun.before] - copiesBefore[rerun.before];
    for (const std::uint32_t at : rerun.steps) {
      for (const std::size_t buffer : forward_.steps[at].reads)
        changed[holder[buffer]].last = std::max(changed[holder[buffer]].last, now);
      for (const std::size_t buffer : forward_.steps[at].makes) {
        if (!isMadeAgain(buffer, *rerun.segment)) continue;
        const ForwardPass::Uses& uses = forward_.uses[buffer];
        const std::uint32_t last = uses.isSaved ? std::max(now, changed[buffer].last) : now;
        changed[buffer].last = moved[std::min(uses.lastForward, buffers_[buffer].last)];
        holder[buffer] = changed.size();
        copied.push_back(buffer);
        changed.push_back({now, last, buffers_[buffer].bytes});
      }
      ++now;
    }
    for (const std::size_t buffer : copied) holder[buffer] = buffer;
  }
  return peakOf(changed);
}

}  // namespace proglint
