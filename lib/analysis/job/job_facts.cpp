#include "analysis/job/job_facts.h"

#include <algorithm>
#include <map>
#include <set>
#include <tuple>
#include <utility>

namespace proglint::job {
namespace {

using Evidence = Absence::Evidence;

std::optional<Absence> absenceByNumber(const Job& job, Ranks ranks) {
  const std::int64_t count = std::ssize(ranks);
  if (!job.vacant.empty()) return Absence{Evidence::Vacant, job.vacant.front().number};
  for (std::int64_t i = 0; i < count; ++i) {
    if (job.ranks[i].number != i)
      return Absence{Evidence::Gap, i, job.ranks.back().number - count + 1};
  }
  if (job.statedSize > count) return Absence{Evidence::Name, count};
  for (const RingMembers& group : job.groups) {
    for (const std::int64_t rank : group.ranks) {
      if (rank >= count) return Absence{Evidence::Config, rank};
    }
  }
  for (std::size_t i = 0; i < ranks.size(); ++i) {
    if (ranks[i]->highestRankNamed >= count)
      return Absence{Evidence::Mesh, ranks[i]->highestRankNamed, 1, i, &ranks[i]->namesHighestRank};
  }
  return std::nullopt;
}

/// Adds the groups whose communicators all of their ranks make.
std::optional<Absence> addStartupGroups(Ranks ranks, Ranks startups, std::vector<Group>& groups) {
  struct Joined {
    const Communicator* first = nullptr;
    std::size_t witness = 0;
    std::multimap<std::int32_t, std::int64_t> byPosition;
  };
  std::map<std::tuple<std::int64_t, Digest, std::int32_t>, Joined> communicators;
  for (std::size_t rank = 0; rank < ranks.size(); ++rank) {
    const Rank& startup = *(startups[rank] != nullptr ? startups : ranks)[rank];
    std::set<std::int64_t> rings;
    for (const Communicator& one : startup.communicators) {
      if (!rings.insert(one.what.ring).second) continue;
      Joined& joined = communicators[{one.what.ring, one.members, one.what.size}];
      if (joined.first == nullptr) joined = {&one, rank};
      joined.byPosition.emplace(one.what.position, rank);
    }
  }
  for (const auto& [key, joined] : communicators) {
    const std::int32_t size = joined.first->what.size;
    if (size > std::ssize(ranks)) {
      return Absence{Evidence::Startup, size, std::ssize(ranks), joined.witness,
                     &joined.first->site};
    }
    Group group{.ring = joined.first->what.ring, .source = Group::Source::Startup};
    for (const auto& [position, rank] : joined.byPosition) {
      if (position == std::ssize(group.ranks)) group.ranks.push_back(rank);
    }
    if (std::ssize(group.ranks) == size && std::ssize(joined.byPosition) == size)
      groups.push_back(std::move(group));
  }
  return std::nullopt;
}

}  // namespace

JobFacts::JobFacts(const Job& given, std::vector<const Rank*> programs,
                   const std::vector<const Rank*>& startups)
    : job(given), ranks(std::move(programs)), absence(absenceByNumber(job, ranks)) {
  if (absence) return;
  std::vector<Group> declared;
  declared.reserve(job.groups.size());
  for (const RingMembers& group : job.groups)
    declared.push_back({group.ring, group.ranks, Group::Source::Config});
  absence = addStartupGroups(ranks, startups, declared);
  if (absence) return;
  groups = findGroups(ranks, std::move(declared));
  channels = channelsOf(ranks, groups);
  std::vector<Mismatch> mismatches;
  for (const Channel& channel : channels) {
    Comparison found = compareParties(ranks, channel);
    if (found.mismatch) mismatches.push_back(std::move(*found.mismatch));
    if (found.guards) guardMismatches.push_back(std::move(*found.guards));
  }
  Standstill standstill(ranks, channels, mismatches);
  cycle = std::move(standstill.cycle);
  if (mismatches.empty()) return;
  mismatch = *std::ranges::max_element(mismatches, {}, [&](const Mismatch& one) {
    return std::tuple(one.certain, standstill.sidesAt(one), one.kind == Mismatch::Kind::BeyondJob);
  });
}

}  // namespace proglint::job
