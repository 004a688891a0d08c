#include "analysis/job/channels.h"

#include <algorithm>
#include <map>
#include <tuple>
#include <utility>

namespace proglint::job {

std::vector<Channel> channelsOf(Ranks ranks, std::span<const Group> groups) {
  std::vector<Channel> channels;
  for (const Group& group : groups) {
    Channel collectives{&group};
    // By sender, receiver, and the position that a call names if that is no rank.
    std::map<std::tuple<std::int64_t, std::int64_t, std::int32_t>, Channel> messages;
    RankList members = group.ranks;
    std::ranges::sort(members);
    for (const std::int64_t rank : members) {
      Party& party = collectives.parties.emplace_back(Party{rank});
      for (const std::uint32_t position : useOf(*ranks[rank], group.ring).calls) {
        const Call& call = ranks[rank]->calls[position];
        if (!call.what.isMessage()) {
          party.calls.push_back(&call);
          continue;
        }
        std::int64_t peer = group.rankAt(call.what.partner, rank);
        if (peer == rank) peer = kNoRank;
        const bool sends = call.what.kind == Exchange::Send;
        const std::int64_t from = sends ? rank : peer;
        const std::int64_t to = sends ? peer : rank;
        Channel& channel = messages[{from, to, peer == kNoRank ? call.what.partner : 0}];
        if (channel.parties.empty()) channel = {&group, {{from}, {to}}, true};
        channel.parties[sends ? 0 : 1].calls.push_back(&call);
      }
    }
    const auto calls = [](const Party& party) { return !party.calls.empty(); };
    if (std::ranges::any_of(collectives.parties, calls)) channels.push_back(std::move(collectives));
    for (auto& [ends, channel] : messages) channels.push_back(std::move(channel));
  }
  return channels;
}

const Party& commonestParty(const Channel& channel) {
  if (channel.parties.size() <= 2) return channel.parties.front();
  std::vector<Digest> digests;
  std::map<Digest, std::size_t> counts;
  for (const Party& party : channel.parties) {
    Digest wire = 0;
    Digest all = 1;
    for (const Call* call : party.calls) {
      wire = mixed(wire, call->wire());
      all = mixed(all, wire, call->identity, call->guard != nullptr ? call->guard->numbers : 0);
    }
    digests.insert(digests.end(), {wire, all});
    ++counts[wire];
    ++counts[all];
  }
  const auto share = [&](std::size_t i) {
    return std::pair(counts[digests[2 * i]], counts[digests[2 * i + 1]]);
  };
  std::size_t best = 0;
  for (std::size_t i = 1; i < channel.parties.size(); ++i) {
    if (share(i) > share(best)) best = i;
  }
  return channel.parties[best];
}

bool cannotStandApart(const Group& group, std::size_t odd, std::size_t rest) {
  if (group.partSize > 0) return odd % group.partSize != 0;
  return group.certain || odd == 1 || rest == 1;
}

}  // namespace proglint::job
