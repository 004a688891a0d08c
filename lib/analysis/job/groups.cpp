#include "analysis/job/groups.h"

#include <algorithm>
#include <array>
#include <iterator>
#include <map>
#include <numeric>
#include <set>
#include <utility>

namespace proglint::job {
namespace {

/// Fleet gives ring 0 to the ranks that split a layer; everywhere else it is the whole job.
bool isGlobalRing(Ranks ranks, std::int64_t ring, const RankList& users) {
  if (ring != 0) return false;
  std::set<std::int32_t> sizes;
  for (const std::int64_t user : users) {
    const RingUse& use = useOf(*ranks[user], ring);
    if (use.splitsLayers && ranks.size() > 3) return false;
    if (use.size > 0) sizes.insert(use.size);
  }
  return sizes.size() != 1 || std::cmp_greater_equal(*sizes.begin(), ranks.size()) ||
         ranks.size() % *sizes.begin() != 0;
}

std::vector<Group> inferGroups(Ranks ranks, std::int64_t ring, const RankList& users,
                               bool mayBeWorld) {
  const bool isGlobal = mayBeWorld && isGlobalRing(ranks, ring, users);
  const bool hasMessages = std::ranges::any_of(users, [&](std::int64_t user) {
    return std::ranges::any_of(useOf(*ranks[user], ring).calls, [&](std::uint32_t call) {
      return ranks[user]->calls[call].what.isMessage();
    });
  });
  if (!hasMessages) return inferCollectiveGroups(ranks, ring, users, isGlobal);
  if (isGlobal && ranks.size() <= 3) return {{ring, allRanks(ranks), Group::Source::World}};
  std::vector<Group> groups = inferMessageGroups(ranks, ring, users);
  if (isGlobal && groups.size() == 1 && groups.front().ranks.size() == ranks.size())
    groups.front().source = Group::Source::World;
  return groups;
}

/// A mesh counts only if all of its ranks that call on the ring name it.
void addMeshGroups(Ranks ranks, std::vector<Group>& declared) {
  std::set<std::pair<std::int64_t, RankList>> meshes;
  for (std::size_t number = 0; number < ranks.size(); ++number) {
    for (const auto& [ring, use] : ranks[number]->rings) {
      if (std::ranges::binary_search(use.ranks, static_cast<std::int64_t>(number)))
        meshes.insert({ring, use.ranks});
    }
  }
  for (const auto& [id, members] : meshes) {
    const std::int64_t ring = id;
    const RankList& mesh = members;
    const auto agrees = [&](std::int64_t member) {
      if (member < 0 || member >= std::ssize(ranks)) return false;
      const RankList& own = useOf(*ranks[member], ring).ranks;
      return own.empty() || own == mesh;
    };
    if (std::ranges::all_of(mesh, agrees) && std::ranges::adjacent_find(mesh) == mesh.end())
      declared.push_back({ring, mesh, Group::Source::Mesh});
  }
}

}  // namespace

std::int64_t Group::rankAt(std::int64_t position, std::int64_t rank) const {
  if (isPair) return ranks.front() == rank ? ranks.back() : ranks.front();
  if (countsAsJob) return std::ranges::binary_search(ranks, position) ? position : kNoRank;
  return position >= 0 && position < std::ssize(ranks) ? ranks[position] : kNoRank;
}

std::string_view groupSourceName(Group::Source source) {
  constexpr auto kSourceNames =
      std::to_array<std::string_view>({"config", "startup", "mesh", "world", "inferred"});
  return kSourceNames[static_cast<std::size_t>(source)];
}

const RingUse& useOf(const Rank& rank, std::int64_t ring) {
  static const RingUse kUnused;
  const auto found = rank.rings.find(ring);
  return found == rank.rings.end() ? kUnused : found->second;
}

RankList allRanks(Ranks ranks) {
  RankList all(ranks.size());
  std::iota(all.begin(), all.end(), 0);
  return all;
}

std::vector<Group> findGroups(Ranks ranks, std::vector<Group> declared) {
  addMeshGroups(ranks, declared);
  std::vector<Group> groups;
  std::set<std::pair<std::int64_t, std::int64_t>> placed;
  std::set<std::int64_t> declaredRings;
  for (Group& group : declared) {
    const auto isPlaced = [&](std::int64_t rank) { return placed.contains({group.ring, rank}); };
    const auto calls = [&](std::int64_t rank) {
      return !useOf(*ranks[rank], group.ring).calls.empty();
    };
    if (std::ranges::any_of(group.ranks, isPlaced)) continue;
    for (const std::int64_t rank : group.ranks) placed.emplace(group.ring, rank);
    declaredRings.insert(group.ring);
    if (std::ranges::any_of(group.ranks, calls)) groups.push_back(std::move(group));
  }
  std::map<std::int64_t, RankList> users;
  for (const std::int64_t rank : allRanks(ranks)) {
    for (const auto& [ring, use] : ranks[rank]->rings) {
      if (!use.calls.empty() && !placed.contains({ring, rank})) users[ring].push_back(rank);
    }
  }
  for (const auto& [ring, left] : users) {
    std::ranges::move(inferGroups(ranks, ring, left, !declaredRings.contains(ring)),
                      std::back_inserter(groups));
  }
  std::ranges::sort(groups, {}, [](const Group& group) {
    return std::pair(group.ring, std::ranges::min(group.ranks));
  });
  return groups;
}

}  // namespace proglint::job
