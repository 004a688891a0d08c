#include "analysis/memory/resident/resident.h"

#include <vector>

#include "analysis/memory/resident/malloc_heap.h"
#include "analysis/memory/resident/predictor_run.h"
#include "semantics/roles.h"

namespace proglint {
namespace {

/// How many slivers are in use differs from run to run, so a figure is the mean over a few counts.
/// oneDNN makes more small objects. The counts are chosen to match measured growth.
using SliverCounts = std::array<std::size_t, 3>;
constexpr SliverCounts kPlainSlivers{3, 4, 5};
constexpr SliverCounts kOneDnnSlivers{8, 10, 12};

using Kind = Allocations::Request::Kind;

/// Without what malloc keeps.
Growth mostInUse(const Allocations& allocations) {
  Growth now;
  now[ResidentPart::Paddle] = allocations.ownBytes;
  Growth most = now;
  for (const auto& request : allocations.requests) {
    if (request.kind == Kind::Churn) continue;
    now[request.part] += request.kind == Kind::Allocate ? request.bytes : -request.bytes;
    now.op = request.op;
    if (now.bytes() > most.bytes()) most = now;
  }
  return most;
}

std::int64_t mostResident(const Allocations& allocations, std::size_t busySlivers) {
  MallocHeap heap(busySlivers);
  std::vector<MallocHeap::Block> blocks(allocations.requests.size());
  std::int64_t most = 0;
  for (std::size_t i = 0; i < blocks.size(); ++i) {
    const auto& request = allocations.requests[i];
    if (request.kind == Kind::Release) {
      heap.release(blocks[request.allocation]);
    } else if (request.kind == Kind::Churn) {
      heap.addScatteredHoles(request.bytes);
    } else {
      blocks[i] = heap.allocate(request.bytes);
    }
    most = std::max(most, heap.residentBytes());
  }
  return allocations.ownBytes + most;
}

Growth expectedGrowth(Facts& facts, const MemoryUsage& usage, PredictorMode mode) {
  const Allocations allocations = predictorAllocations(facts, usage, mode);
  const SliverCounts& counts = mode == PredictorMode::Plain ? kPlainSlivers : kOneDnnSlivers;
  std::int64_t sum = 0;
  for (const std::size_t count : counts) sum += mostResident(allocations, count);
  Growth growth = mostInUse(allocations);
  growth[ResidentPart::Retained] = sum / std::ssize(counts) - growth.bytes();
  return growth;
}

}  // namespace

std::string_view whyNoResidentMemory(Facts& facts, const MemoryUsage& usage) {
  if (!facts.get<Roles>().isExport()) return "the program is not an export for inference";
  if (usage.fault() != nullptr) return "an op does not accept the sizes of its inputs";
  if (!usage.isComplete()) return "the size of some tensors is not known";
  return "";
}

std::optional<ResidentMemory> residentMemory(Facts& facts, const MemoryUsage& usage) {
  if (!whyNoResidentMemory(facts, usage).empty()) return std::nullopt;
  return ResidentMemory{expectedGrowth(facts, usage, PredictorMode::Plain),
                        expectedGrowth(facts, usage, PredictorMode::Default)};
}

}  // namespace proglint
