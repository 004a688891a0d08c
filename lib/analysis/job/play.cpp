#include "analysis/job/play.h"

#include <algorithm>
#include <limits>

namespace proglint::job {
namespace {

struct Progress {
  std::size_t done = 0;
  std::size_t arrived = 0;
  std::size_t stopsAt = std::numeric_limits<std::size_t>::max();
};

/// For each call of each rank, the position of its channel.
std::vector<std::vector<std::uint32_t>> channelsOfCalls(Ranks ranks,
                                                        std::span<const Channel> channels) {
  std::vector<std::vector<std::uint32_t>> found;
  for (const Rank* rank : ranks) found.emplace_back(rank->calls.size());
  for (std::uint32_t i = 0; i < channels.size(); ++i) {
    for (const Party& party : channels[i].parties) {
      for (const Call* call : party.calls)
        found[party.rank][call - ranks[party.rank]->calls.data()] = i;
    }
  }
  return found;
}

/// Each channel that is held up waits for its first party that is elsewhere.
std::vector<Wait> cycleAmong(std::span<const Wait> waits, std::span<const Channel> channels,
                             std::span<const Progress> progress) {
  std::vector<std::int64_t> awaited(channels.size(), kNoRank);
  for (std::size_t i = 0; i < channels.size(); ++i) {
    if (progress[i].arrived == 0 || progress[i].done == progress[i].stopsAt) continue;
    const auto absent = std::ranges::find_if(channels[i].parties, [&](const Party& party) {
      return waits[party.rank].channel != &channels[i];
    });
    if (absent != channels[i].parties.end()) awaited[i] = absent->rank;
  }
  const auto next = [&](std::int64_t rank) {
    return waits[rank].call == nullptr ? kNoRank : awaited[waits[rank].channel - channels.data()];
  };
  std::vector<std::int64_t> seenFrom(waits.size(), kNoRank);
  for (std::int64_t start = 0; start < std::ssize(waits); ++start) {
    std::int64_t rank = start;
    for (; rank != kNoRank && seenFrom[rank] == kNoRank; rank = next(rank)) seenFrom[rank] = start;
    if (rank == kNoRank || seenFrom[rank] != start) continue;
    std::vector<Wait> cycle{waits[rank]};
    for (std::int64_t other = next(rank); other != rank; other = next(other))
      cycle.push_back(waits[other]);
    return cycle;
  }
  return {};
}

}  // namespace

Standstill::Standstill(Ranks ranks, std::span<const Channel> channels,
                       std::span<const Mismatch> mismatches)
    : waits(ranks.size()) {
  const auto channelOf = channelsOfCalls(ranks, channels);
  std::vector<Progress> progress(channels.size());
  for (const Mismatch& mismatch : mismatches)
    progress[mismatch.channel - channels.data()].stopsAt = mismatch.position;
  std::vector<std::size_t> positions(ranks.size());
  for (RankList running = allRanks(ranks); !running.empty();) {
    const std::int64_t rank = running.back();
    running.pop_back();
    waits[rank] = {rank};
    if (positions[rank] == channelOf[rank].size()) continue;
    const std::uint32_t index = channelOf[rank][positions[rank]];
    const Channel& channel = channels[index];
    waits[rank] = {rank, &ranks[rank]->calls[positions[rank]++], &channel};
    Progress& state = progress[index];
    if (++state.arrived < channel.parties.size() || state.done == state.stopsAt) continue;
    state.arrived = 0;
    ++state.done;
    for (const Party& party : channel.parties) running.push_back(party.rank);
  }
  cycle = cycleAmong(waits, channels, progress);
}

int Standstill::sidesAt(const Mismatch& mismatch) const {
  const auto isThere = [&](const Side& side) {
    return side.ranks.empty() || waits[side.ranks.front()].call == side.call ? 1 : 0;
  };
  return isThere(mismatch.odd) + isThere(mismatch.rest);
}

}  // namespace proglint::job
