#include "analysis/job/schedule.h"

#include <algorithm>
#include <set>

#include "support/checked.h"

namespace proglint::job {
namespace {

std::int64_t nodesOf(const Channel& channel, const parallel::Topology& topology) {
  std::set<std::int64_t> nodes;
  for (const Party& party : channel.parties) nodes.insert(topology.nodeOf(party.rank));
  return std::ssize(nodes);
}

Step messageAt(const Channel& channel, std::size_t position) {
  const Party& sender = channel.parties.front();
  const Party& receiver = channel.parties.back();
  const Party& shown = sender.at(position) != nullptr ? sender : receiver;
  Step step{shown.calls[position], shown.rank, sender.rank, receiver.rank};
  step.bytes = step.call->bytes();
  if (const Call* received = receiver.at(position); received != nullptr && !step.bytes)
    step.bytes = received->bytes();
  return step;
}

void addChannel(const Channel& channel, const parallel::Topology& topology,
                GroupSchedule& schedule) {
  const Party& usual = commonestParty(channel);
  const Group& group = *channel.group;
  const std::int64_t nodes = nodesOf(channel, topology);
  const std::size_t count = channel.carriesMessages
                                ? std::max(usual.calls.size(), channel.parties.back().calls.size())
                                : usual.calls.size();
  // Ranks that may be several groups send less than one group of them all would.
  const bool isOneGroup = channel.carriesMessages || group.certain;
  for (std::size_t i = 0; i < count; ++i) {
    const Step& step = schedule.steps.emplace_back(
        channel.carriesMessages
            ? messageAt(channel, i)
            : Step{.call = usual.calls[i], .rank = usual.rank, .bytes = usual.calls[i]->bytes()});
    schedule.bytes =
        schedule.bytes && step.bytes ? checkedAdd(*schedule.bytes, *step.bytes) : std::nullopt;
    const Exchange kind = channel.carriesMessages ? Exchange::Send : step.call->what.kind;
    schedule.traffic = parallel::addTraffic(
        schedule.traffic, step.bytes && isOneGroup
                              ? parallel::trafficOf(kind, *step.bytes, std::ssize(channel.parties),
                                                    nodes, topology.hierarchical)
                              : std::nullopt);
  }
}

}  // namespace

std::vector<GroupSchedule> schedulesOf(const JobFacts& facts, const parallel::Topology& topology) {
  std::vector<GroupSchedule> schedules;
  for (const Channel& channel : facts.channels) {
    if (schedules.empty() || schedules.back().group != channel.group)
      schedules.push_back({channel.group});
    addChannel(channel, topology, schedules.back());
  }
  return schedules;
}

}  // namespace proglint::job
