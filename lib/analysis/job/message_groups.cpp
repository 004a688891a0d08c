// `peer` is a position in a ring, so who talks to whom follows only from what fits together.

#include <algorithm>
#include <cstdlib>
#include <deque>
#include <map>
#include <set>
#include <utility>

#include "analysis/job/groups.h"

namespace proglint::job {
namespace {

/// What one rank does on the ring.
struct Talker {
  std::int64_t rank = 0;
  std::set<std::int32_t> peers;
  /// Of its sends, its receives and its collectives, each in order.
  Digest sends = 0;
  Digest receives = 0;
  Digest collectives = 0;
  /// Of the names of the tensors that it passes.
  Digest names = 0;
  /// Of its sends over its receives.
  std::int64_t surplus = 0;
};

Talker talkerOf(const Rank& rank, std::int64_t number, std::int64_t ring) {
  Talker talker{number};
  for (const std::uint32_t position : useOf(rank, ring).calls) {
    const Call& call = rank.calls[position];
    Digest& messages = call.what.kind == Exchange::Send ? talker.sends : talker.receives;
    Digest& digest = call.what.isMessage() ? messages : talker.collectives;
    digest = mixed(digest, call.wire());
    if (!call.what.isMessage()) continue;
    talker.peers.insert(call.what.partner);
    talker.surplus += call.what.kind == Exchange::Send ? 1 : -1;
    talker.names += call.identity;
  }
  return talker;
}

/// Pairs each talker with the first before it whose `offered` is what it has `wanted`, and that
/// names another position. Returns those that are left.
template <class Keys>
std::vector<Talker> pairUp(const std::vector<Talker>& talkers, const Keys& keys, Group model,
                           std::vector<Group>& groups) {
  std::map<Digest, std::map<std::int32_t, std::deque<const Talker*>>> waiting;
  std::set<std::int64_t> paired;
  for (const Talker& talker : talkers) {
    const auto [offered, wanted] = keys(talker);
    const std::int32_t peer = *talker.peers.begin();
    auto& byPeer = waiting[wanted];
    const auto other =
        std::ranges::find_if(byPeer, [&](const auto& one) { return one.first != peer; });
    if (other == byPeer.end()) {
      waiting[offered][peer].push_back(&talker);
      continue;
    }
    model.ranks = {other->second.front()->rank, talker.rank};
    if (other->first < peer) std::swap(model.ranks[0], model.ranks[1]);
    paired.insert(model.ranks.begin(), model.ranks.end());
    groups.push_back(model);
    other->second.pop_front();
    if (other->second.empty()) byPeer.erase(other);
  }
  std::vector<Talker> left = talkers;
  std::erase_if(left, [&](const Talker& talker) { return paired.contains(talker.rank); });
  return left;
}

/// Each rank names one peer, as on the rings that fleet makes between two stages.
std::vector<Group> pairsOf(std::int64_t ring, std::vector<Talker> talkers) {
  std::vector<Group> groups;
  Group model{.ring = ring, .certain = talkers.size() == 2, .isPair = true};
  for (const bool byName : {true, false}) {
    const auto keys = [&](const Talker& one) {
      const Digest common = mixed(one.collectives, byName ? one.names : 0);
      return std::pair(mixed(common, one.sends, one.receives),
                       mixed(common, one.receives, one.sends));
    };
    talkers = pairUp(talkers, keys, model, groups);
  }
  // These fit no rank, so it is no guess that something is wrong with them.
  model.certain = true;
  talkers = pairUp(
      talkers, [](const Talker&) { return std::pair(0, 0); }, model, groups);
  for (const Talker& alone : talkers) groups.push_back({ring, {alone.rank}});
  return groups;
}

/// How many sends and receives have no counterpart under these groups.
std::int64_t unmatchedUnder(Ranks ranks, const std::vector<Group>& groups) {
  std::map<std::pair<std::int64_t, std::int64_t>, std::int64_t> balance;
  for (const Group& group : groups) {
    for (const std::int64_t rank : group.ranks) {
      for (const std::uint32_t position : useOf(*ranks[rank], group.ring).calls) {
        const Collective& what = ranks[rank]->calls[position].what;
        if (!what.isMessage()) continue;
        const std::int64_t peer = group.rankAt(what.partner, rank);
        what.kind == Exchange::Send ? ++balance[{rank, peer}] : --balance[{peer, rank}];
      }
    }
  }
  std::int64_t unmatched = 0;
  for (const auto& [pair, surplus] : balance) unmatched += std::abs(surplus);
  return unmatched;
}

/// The ways in which `new_group` and fleet's topology lay rings over the users.
std::vector<std::vector<Group>> layoutsOf(std::int64_t ring, const RankList& users,
                                          std::int64_t size) {
  std::vector<std::vector<Group>> layouts{{{.ring = ring, .ranks = users}},
                                          {{.ring = ring, .ranks = users, .countsAsJob = true}}};
  const std::int64_t count = std::ssize(users);
  if (size < 2 || size >= count || count % size != 0) return layouts;
  for (std::int64_t stride = 1; stride <= count / size; ++stride) {
    if (count / size % stride != 0) continue;
    auto& groups = layouts.emplace_back(count / size, Group{.ring = ring});
    for (std::int64_t i = 0; i < count; ++i) {
      groups[i / (size * stride) * stride + i % stride].ranks.push_back(users[i]);
    }
  }
  return layouts;
}

}  // namespace

std::vector<Group> inferMessageGroups(Ranks ranks, std::int64_t ring, const RankList& users) {
  std::vector<Talker> talkers;
  std::int64_t size = 0;
  std::int64_t surplus = 0;
  bool hasCollectives = false;
  for (const std::int64_t user : users) {
    const Talker& talker = talkers.emplace_back(talkerOf(*ranks[user], user, ring));
    if (!talker.peers.empty()) size = std::max(size, std::int64_t{*talker.peers.rbegin()} + 1);
    surplus += talker.surplus;
    hasCollectives = hasCollectives || talker.collectives != 0;
  }
  const bool namesOnePeer = std::ranges::all_of(talkers, [](const Talker& talker) {
    return talker.peers.size() == 1 && *talker.peers.begin() >= 0;
  });
  if (namesOnePeer && (size <= 2 || (users.size() == 2 && size <= std::ssize(ranks))))
    return pairsOf(ring, std::move(talkers));
  std::vector<Group> best;
  std::int64_t fewest = 0;
  for (std::vector<Group>& layout : layoutsOf(ring, users, size)) {
    const std::int64_t unmatched = unmatchedUnder(ranks, layout);
    if (!best.empty() && unmatched >= fewest) continue;
    best = std::move(layout);
    fewest = unmatched;
  }
  if (fewest > 0 && namesOnePeer && !hasCollectives && ring != 0 && size <= std::ssize(ranks))
    return pairsOf(ring, std::move(talkers));
  // A rank that never calls on the ring may still hold a position in it.
  const bool isWholeJob = best.size() == 1 && size >= std::ssize(ranks) &&
                          (users.size() == ranks.size() || best.front().countsAsJob);
  const bool nothingFits = fewest > 0 && (users.size() <= 2 || surplus != 0);
  for (Group& group : best) group.certain = isWholeJob || nothingFits;
  return best;
}

}  // namespace proglint::job
