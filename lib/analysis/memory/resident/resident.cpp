#include "analysis/memory/resident/resident.h"

#include <vector>

#include "analysis/memory/resident/allocations.h"
#include "analysis/memory/resident/malloc_heap.h"
#include "semantics/roles.h"

namespace proglint {
namespace {

/// How many slivers are in use differs from run to run, so the figure is the mean of these.
constexpr std::array<std::size_t, 3> kBusySlivers{4, 3, 5};
/// A little below this, the sums cannot overflow.
constexpr std::int64_t kLargestModelled = std::int64_t{1} << 50U;

Growth highestPoint(const Allocations& allocations, std::size_t busySlivers) {
  using Kind = Allocations::Request::Kind;
  MallocHeap heap(busySlivers);
  std::vector<MallocHeap::Block> blocks(allocations.requests.size());
  Growth now;
  now[ResidentPart::Paddle] = allocations.ownBytes;
  Growth highest = now;
  std::int64_t most = 0;
  for (std::size_t i = 0; i < blocks.size(); ++i) {
    const auto& request = allocations.requests[i];
    if (request.kind == Kind::Release) {
      heap.release(blocks[request.allocation]);
      now[request.part] -= request.bytes;
    } else if (request.kind == Kind::Churn) {
      heap.addScatteredHoles(request.bytes);
    } else {
      blocks[i] = heap.allocate(request.bytes);
      now[request.part] += request.bytes;
    }
    if (heap.residentBytes() <= most) continue;
    most = heap.residentBytes();
    highest = now;
    highest.op = request.op;
    highest[ResidentPart::Retained] = allocations.ownBytes + most - now.bytes();
  }
  return highest;
}

Growth expectedGrowth(const Allocations& allocations) {
  Growth typical;
  std::int64_t sum = 0;
  for (const std::size_t slivers : kBusySlivers) {
    const Growth growth = highestPoint(allocations, slivers);
    if (slivers == kBusySlivers.front()) typical = growth;
    sum += growth.bytes();
  }
  std::int64_t& retained = typical[ResidentPart::Retained];
  retained = std::max<std::int64_t>(0, retained + sum / std::ssize(kBusySlivers) - typical.bytes());
  return typical;
}

}  // namespace

std::string_view whyNoResidentMemory(Facts& facts, const MemoryUsage& usage) {
  if (!facts.get<Roles>().isExport()) return "the predictor runs only exports for inference";
  if (usage.fault() != nullptr) return "an op cannot take these sizes";
  if (!usage.isComplete()) return "some sizes are not known";
  if (usage.totalBytes + usage.parameterBytes > kLargestModelled)
    return "the tensors are too large";
  return "";
}

std::optional<ResidentMemory> residentMemory(Facts& facts, const MemoryUsage& usage) {
  if (!whyNoResidentMemory(facts, usage).empty()) return std::nullopt;
  const Growth plain = expectedGrowth(predictorAllocations(facts, usage, PredictorMode::Plain));
  return ResidentMemory{plain,
                        expectedGrowth(predictorAllocations(facts, usage, PredictorMode::Default))};
}

}  // namespace proglint
