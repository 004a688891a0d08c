#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "analysis/job/rank.h"

namespace proglint::job {

using RankList = std::vector<std::int64_t>;
/// By number, with no gap.
using Ranks = std::span<const Rank* const>;

/// Stands for a peer or root that is no rank of the group.
inline constexpr std::int64_t kNoRank = -1;

/// The ranks that share a ring.
struct Group {
  enum class Source : std::uint8_t { Config, Startup, Mesh, World, Inferred };

  /// The rank that `rank` means by that position.
  [[nodiscard]] std::int64_t rankAt(std::int64_t position, std::int64_t rank) const;

  std::int64_t ring = 0;
  /// In the order in which `root` and `peer` count them.
  RankList ranks;
  Source source = Source::Inferred;
  /// The ranks cannot be grouped in another way that would let them agree.
  bool certain = true;
  /// If the ops say so, and it is less than the number of `ranks`, these make several groups of
  /// this size, and the files do not say which. Else 0.
  std::int32_t partSize = 0;
  /// Two ranks that name each other, in a ring that may have more.
  bool isPair = false;
  /// Peers are numbers of ranks, and not positions in `ranks`.
  bool countsAsJob = false;
};

/// "config", "startup", "mesh", "world" or "inferred".
std::string_view groupSourceName(Group::Source source);

/// Puts each rank that calls on a ring into one group of it. `declared` groups come first to last
/// in their right; the others are those under which most ranks agree. By ring, then by lowest rank.
std::vector<Group> findGroups(Ranks ranks, std::vector<Group> declared);

/// The groups of the `users` of a ring that carries messages.
std::vector<Group> inferMessageGroups(Ranks ranks, std::int64_t ring, const RankList& users);
/// The same for a ring of collectives alone. With `mayBeWorld`, it is Paddle's global ring.
std::vector<Group> inferCollectiveGroups(Ranks ranks, std::int64_t ring, const RankList& users,
                                         bool mayBeWorld);

/// Empty if the rank never names that ring.
const RingUse& useOf(const Rank& rank, std::int64_t ring);
/// 0, 1, ... for all ranks.
RankList allRanks(Ranks ranks);

}  // namespace proglint::job
