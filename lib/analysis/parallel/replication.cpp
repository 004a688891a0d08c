#include "analysis/parallel/replication.h"

#include <algorithm>
#include <map>
#include <unordered_map>

#include "analysis/job/rank.h"
#include "analysis/parallel/separation.h"
#include "ops/traits.h"
#include "support/checked.h"

namespace proglint::parallel {
namespace {

using Loads = std::map<std::int64_t, CommunicatorLoad>;

/// Paddle deals the all-reduces out to its communicators in turn.
Loads addedLoads(Facts& facts, const FusionPlan& fusion, std::int64_t communicators) {
  Loads loads;
  std::int64_t turn = 0;
  for (const Gradient& gradient : facts.get<Gradients>().dense)
    loads[turn++ % communicators].unfused.add(byteSize(facts.program[gradient.var].type));
  turn = 0;
  for (const FusionGroup& group : fusion.groups)
    loads[turn++ % communicators].fused.add(bytesOf(group.elements, group.dataType));
  return loads;
}

Loads ownLoads(Facts& facts, const FusionPlan& fusion) {
  std::unordered_map<std::string_view, const FusionGroup*> groups;
  for (const FusionGroup& group : fusion.groups) {
    for (const Gradient& member : group.members) groups[member.parameter] = &group;
  }
  Loads loads;
  std::map<const FusionGroup*, std::int64_t> rings;
  for (const job::Call& call : facts.get<job::Rank>().calls) {
    if (call.what.kind != Exchange::AllReduce || !call.carriesGradients) continue;
    loads[call.what.ring].unfused.add(call.bytes());
    const auto group =
        call.parameters.size() == 1 ? groups.find(call.parameters.front()) : groups.end();
    if (group == groups.end()) {
      loads[call.what.ring].fused.add(call.bytes());
      continue;
    }
    const auto [ring, isFirst] = rings.try_emplace(group->second, call.what.ring);
    AllReduces& fused = loads[ring->second].fused;
    fused.add(call.bytes());
    if (!isFirst) --fused.count;
  }
  return loads;
}

void addAll(AllReduces& total, const AllReduces& part) {
  total.add(part.bytes);
  total.count += part.count - 1;
}

}  // namespace

void AllReduces::add(std::optional<std::int64_t> size) {
  ++count;
  bytes = bytes && size ? checkedAdd(*bytes, *size) : std::nullopt;
}

Replication::Replication(Facts& facts, std::int64_t deviceCount, FusionSizes sizes, Topology wiring)
    : devices(deviceCount),
      topology(wiring),
      fusion(planFusion(facts.program, facts.get<Gradients>().dense, sizes)) {
  const auto& ties = facts.get<Separation>().ties;
  for (const Tie& tie : ties) {
    if (tie.kind != Tie::Kind::Communication) continue;
    const Op& op = facts.program[tie.op];
    if (op.is(Trait::Reduces)) ownReductions += tie.count;
    const auto collective = collectiveOf(op);
    hasOwnCollectives = hasOwnCollectives || (collective && collective->waits());
  }
  if (devices == 1) return;
  separable = ties.empty();
  for (auto& [ring, load] : hasOwnCollectives ? ownLoads(facts, fusion)
                                              : addedLoads(facts, fusion, topology.communicators)) {
    load.ring = ring;
    communicators.push_back(load);
    addAll(unfused, load.unfused);
    addAll(fused, load.fused);
  }
  const auto bytes = unfused.bytes;
  ringBytes = bytes ? checkedMultiply(*bytes - *bytes / devices, 2) : std::nullopt;
  traffic = bytes ? trafficOf(Exchange::AllReduce, *bytes, devices,
                              topology.nodeOf(devices - 1) + 1, topology.hierarchical)
                  : std::nullopt;
}

}  // namespace proglint::parallel
