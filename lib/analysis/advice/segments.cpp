#include "analysis/advice/segments.h"

#include <algorithm>
#include <optional>

#include "semantics/layers.h"

namespace proglint {
namespace {

/// The next step belongs to the same innermost layer, as the sum after a Linear's product does.
bool isInsideALayer(const ForwardPass& forward, std::size_t at) {
  const std::string_view layer = layerOf(*forward.steps[at].op);
  return !layer.empty() && at + 1 < forward.steps.size() &&
         layer == layerOf(*forward.steps[at + 1].op);
}

}  // namespace

CheckpointChooser::CheckpointChooser(const ForwardPass& forward, const MemoryUsage& usage,
                                     RecomputeStyle style)
    : forward_(forward), buffers_(usage.buffers), savedUpTo_(1) {
  std::vector<Buffer> crossing;
  for (std::uint32_t at = 0; at < forward.steps.size(); ++at) {
    savedUpTo_.push_back(savedUpTo_.back());
    if (!forward.steps[at].canRerun) continue;
    std::optional<std::size_t> largest;
    for (const std::size_t buffer : forward.steps[at].makes) {
      const ForwardPass::Uses& uses = forward.uses[buffer];
      if (uses.isSaved) savedUpTo_.back() += buffers_[buffer].bytes;
      if (uses.lastForward <= at || !uses.firstForward) continue;
      crossing.push_back({at, uses.lastForward - 1, buffers_[buffer].bytes});
      if (!largest || buffers_[buffer].bytes > buffers_[*largest].bytes) largest = buffer;
    }
    if (style == RecomputeStyle::Calls && isInsideALayer(forward, at)) continue;
    // A constant, or a cast of a weight, is no place to cut.
    if (largest && !forward.steps[at].reads.empty()) cuts_.push_back({at, *largest});
  }
  const auto alive = bytesAlive(crossing, forward.steps.size());
  for (Cut& cut : cuts_) cut.crossingBytes = alive[cut.step];
}

std::vector<std::size_t> CheckpointChooser::every(std::int64_t bytes) const {
  std::vector<std::size_t> checkpoints;
  std::int64_t start = 0;
  std::uint32_t firstReader = 0;
  std::optional<std::size_t> best;
  for (std::size_t index = 0; index < cuts_.size(); ++index) {
    const Cut& cut = cuts_[index];
    const std::int64_t saved = savedUpTo_[cut.step + 1] - start;
    if (best && saved > bytes) {
      index = *best;
      best.reset();
      checkpoints.push_back(cuts_[index].buffer);
      start = savedUpTo_[cuts_[index].step + 1];
      firstReader = forward_.uses[checkpoints.back()].firstForward.value_or(0);
    } else if (saved > bytes / 2 && cut.step > firstReader &&
               (!best || cut.crossingBytes <= cuts_[*best].crossingBytes)) {
      best = index;
    }
  }
  return checkpoints;
}

std::vector<Segment> CheckpointChooser::segmentsOf(std::span<const std::size_t> checkpoints) const {
  std::vector<Segment> segments;
  auto begin = static_cast<std::uint32_t>(
      std::ranges::find(forward_.steps, true, &ForwardPass::Step::canRerun) -
      forward_.steps.begin());
  for (const std::size_t checkpoint : checkpoints) {
    // The first segment runs on to where the second starts. Later gaps are not recomputed.
    if (segments.size() == 1) segments.front().end = begin;
    segments.push_back({begin, buffers_[checkpoint].first + 1});
    begin = std::max(segments.back().end, forward_.uses[checkpoint].firstForward.value_or(0));
  }
  return segments;
}

LayerChooser::LayerChooser(const ForwardPass& forward, const Recomputation& recomputation)
    : forward_(forward),
      recomputation_(recomputation),
      calls_(callsIn({0, static_cast<std::uint32_t>(forward.steps.size()), "/"}, 0)) {}

// NOLINTBEGIN(misc-no-recursion): kDeepestLayer bounds the depth.
std::vector<LayerChooser::Call> LayerChooser::callsIn(const Segment& outer, int depth) const {
  constexpr int kDeepestLayer = 16;
  std::vector<Call> calls;
  if (depth == kDeepestLayer) return calls;
  for (std::uint32_t at = outer.begin; at < outer.end; ++at) {
    const std::string_view path = layerOf(*forward_.steps[at].op);
    const std::size_t slash = path.find('/', outer.layer.size());
    if (slash == std::string_view::npos || !path.starts_with(outer.layer)) continue;
    const std::string_view layer = path.substr(0, slash + 1);
    if (calls.empty() || calls.back().segment.layer != layer) calls.push_back({{at, at, layer}});
    calls.back().segment.end = at + 1;
  }
  for (Call& call : calls) {
    const auto steps =
        std::span(forward_.steps).first(call.segment.end).subspan(call.segment.begin);
    if (std::ranges::none_of(steps, &ForwardPass::Step::isControlFlow))
      call.droppedBytes = recomputation_.droppedBytes(call.segment);
    call.inner = callsIn(call.segment, depth + 1);
  }
  return calls;
}

void LayerChooser::choose(const std::vector<Call>& calls, std::int64_t bytes,
                          std::vector<Segment>& chosen) {
  // A layer that keeps less than this share is not worth a change to the user's code.
  constexpr std::int64_t kLeastShare = 50;
  for (const Call& call : calls) {
    const std::size_t before = chosen.size();
    if (call.droppedBytes == 0 || call.droppedBytes > bytes) choose(call.inner, bytes, chosen);
    if (chosen.size() == before && call.droppedBytes > bytes / kLeastShare)
      chosen.push_back(call.segment);
  }
}
// NOLINTEND(misc-no-recursion)

std::vector<Segment> LayerChooser::upTo(std::int64_t bytes) const {
  std::vector<Segment> chosen;
  choose(calls_, bytes, chosen);
  return chosen;
}

}  // namespace proglint
