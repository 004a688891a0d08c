// Ranks that make the same calls on a ring can be a group. Those that can be none are put with the
// ranks that they are most like, where comparing them finds the difference.

#include <algorithm>
#include <map>
#include <unordered_set>
#include <utility>

#include "analysis/job/groups.h"

namespace proglint::job {
namespace {

/// Finding the nearest takes a pass over all classes, and only the first fault is reported.
constexpr std::size_t kMostSearches = 8;

class CollectiveRing {
 public:
  CollectiveRing(Ranks all, std::int64_t id) : ranks_(all), ring_(id) {}

  std::vector<Group> groupsOf(const RankList& users, bool mayBeWorld) const {
    auto classes = classesBy(users, [&](std::int64_t rank) { return wireOf(rank); });
    const auto isEven = [&](const RankList& one) {
      return one.size() > 1 && one.size() * classes.size() == ranks_.size();
    };
    if (mayBeWorld && (classes.size() == 1 || !std::ranges::all_of(classes, isEven)))
      return {{ring_, allRanks(ranks_), Group::Source::World}};
    std::vector<RankList> whole;
    std::vector<RankList> odd;
    for (RankList& one : classes) (canBeGroups(one) ? whole : odd).push_back(std::move(one));
    std::vector<Group> groups;
    for (const RankList& one : joinOdd(std::move(odd), whole)) groups.push_back(groupOf(one));
    for (const RankList& one : joinReplicas(whole)) {
      auto parts = classesBy(one, [&](std::int64_t rank) { return parametersOf(rank); });
      if (!std::ranges::all_of(parts, [&](const RankList& part) { return canBeGroups(part); }))
        parts = {one};
      for (const RankList& part : parts) {
        groups.push_back(groupOf(part));
        groups.back().certain = groups.back().certain && parts.size() == 1;
      }
    }
    return groups;
  }

 private:
  template <class Visit>
  void forEachCall(std::int64_t rank, const Visit& visit) const {
    for (const std::uint32_t call : useOf(*ranks_[rank], ring_).calls)
      visit(ranks_[rank]->calls[call]);
  }

  [[nodiscard]] Digest wireOf(std::int64_t rank) const {
    Digest digest = 0;
    forEachCall(rank, [&](const Call& call) { digest = mixed(digest, call.wire()); });
    return digest;
  }

  /// In any order.
  [[nodiscard]] Digest parametersOf(std::int64_t rank) const {
    Digest digest = 0;
    forEachCall(rank, [&](const Call& call) {
      for (const std::string_view name : call.parameters) digest += digestOf(name);
    });
    return digest;
  }

  template <class Key>
  static std::vector<RankList> classesBy(const RankList& ranks, const Key& key) {
    std::map<Digest, std::size_t> positions;
    std::vector<RankList> classes;
    for (const std::int64_t rank : ranks) {
      const auto [position, isNew] = positions.try_emplace(key(rank), classes.size());
      if (isNew) classes.emplace_back();
      classes[position->second].push_back(rank);
    }
    return classes;
  }

  [[nodiscard]] std::int32_t statedSize(const RankList& ranks) const {
    return useOf(*ranks_[ranks.front()], ring_).size;
  }

  [[nodiscard]] bool canBeGroups(const RankList& ranks) const {
    if (const std::int32_t size = statedSize(ranks); size > 0) return ranks.size() % size == 0;
    std::int64_t highestRoot = 1;
    forEachCall(ranks.front(), [&](const Call& call) {
      highestRoot = std::max<std::int64_t>(highestRoot, call.what.partner);
    });
    return std::ssize(ranks) > highestRoot;
  }

  [[nodiscard]] Group groupOf(RankList ranks) const {
    std::ranges::sort(ranks);
    const std::int32_t size = statedSize(ranks);
    const bool divides = size > 0 && size < std::ssize(ranks) && ranks.size() % size == 0;
    const bool certain = !divides && (ranks.size() <= 3 || size == std::ssize(ranks));
    return {ring_, std::move(ranks), Group::Source::Inferred, certain, divides ? size : 0};
  }

  /// The one that shares most calls with `rank`, and how many.
  std::pair<RankList*, std::size_t> nearest(std::int64_t rank, std::span<RankList> others) const {
    std::unordered_set<Digest> own;
    forEachCall(rank, [&](const Call& call) { own.insert({call.wire(), call.identity}); });
    std::pair<RankList*, std::size_t> best{};
    for (RankList& other : others) {
      std::size_t shared = 0;
      forEachCall(other.front(), [&](const Call& call) {
        shared += own.count(call.wire()) + own.count(call.identity);
      });
      if (best.first == nullptr || shared > best.second) best = {&other, shared};
    }
    return best;
  }

  /// Takes from `whole` what it adds a single odd class to.
  std::vector<RankList> joinOdd(std::vector<RankList> odd, std::vector<RankList>& whole) const {
    std::vector<RankList> joined;
    const auto take = [](std::vector<RankList>& from, RankList* one, RankList& to) {
      to.insert(to.end(), one->begin(), one->end());
      from.erase(from.begin() + (one - from.data()));
    };
    while (!odd.empty() && joined.size() < kMostSearches) {
      RankList first;
      take(odd, odd.data(), first);
      // The last of three that are left has no other to go to.
      const bool last = odd.empty();
      std::vector<RankList>& settled = joined.empty() ? whole : joined;
      std::vector<RankList>& others = last ? settled : odd;
      if (!others.empty()) take(others, nearest(first.front(), others).first, first);
      joined.push_back(std::move(first));
    }
    for (const RankList& rest : odd)
      joined.back().insert(joined.back().end(), rest.begin(), rest.end());
    return joined;
  }

  /// Ranks that train the same parameters are more likely one group than several.
  [[nodiscard]] std::vector<RankList> joinReplicas(const std::vector<RankList>& classes) const {
    std::map<Digest, std::size_t> positions;
    std::vector<RankList> joined;
    for (const RankList& one : classes) {
      const Rank& first = *ranks_[one.front()];
      const RingUse& use = useOf(first, ring_);
      const bool reducesGradients = std::ranges::any_of(
          use.calls, [&](std::uint32_t call) { return first.calls[call].carriesGradients; });
      std::size_t position = joined.size();
      if (reducesGradients && use.size == 0 && !use.splitsLayers && !first.trained.empty())
        position = positions.try_emplace(first.trainedNames, position).first->second;
      if (position == joined.size()) joined.emplace_back();
      joined[position].insert(joined[position].end(), one.begin(), one.end());
    }
    return joined;
  }

  Ranks ranks_;
  std::int64_t ring_;
};

}  // namespace

std::vector<Group> inferCollectiveGroups(Ranks ranks, std::int64_t ring, const RankList& users,
                                         bool mayBeWorld) {
  return CollectiveRing(ranks, ring).groupsOf(users, mayBeWorld);
}

}  // namespace proglint::job
