#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "analysis/job/call.h"
#include "analysis/job/rank_memory.h"
#include "ir/job.h"
#include "semantics/facts.h"

namespace proglint::job {

/// A parameter that the rank updates.
struct Trained {
  std::string_view name;
  DataType dataType = DataType::Unknown;
  std::span<const std::int64_t> dims;
  Site optimizer;
  /// The optimizer's type and coefficients.
  Digest method = 0;
};

/// A gradient that is summed over one ring again before its update.
struct RepeatedSum {
  std::string_view parameter;
  Site first;
  Site second;
};

/// A communicator that a startup program makes.
struct Communicator {
  Collective what;
  /// Of the addresses of its ranks; 0 if they are not given.
  Digest members = 0;
  Site site;
};

/// What the ops that name a ring say about it.
struct RingUse {
  /// 0 if none says.
  std::int32_t size = 0;
  bool splitsLayers = false;
  /// By the mesh of a distributed tensor; else empty.
  std::vector<std::int64_t> ranks;
  /// Positions in Rank::calls.
  std::vector<std::uint32_t> calls;
};

/// All that the analysis of a job needs of one program. It outlives the program.
struct Rank {
  explicit Rank(Facts& facts);

  /// Null if it does not update one of that name.
  [[nodiscard]] const Trained* findTrained(std::string_view name) const;
  [[nodiscard]] bool holdsParameter(std::string_view name) const;

  /// In the order in which they run. A loop's body is there once, and both sides of a branch are.
  std::vector<Call> calls;
  std::map<std::int64_t, RingUse> rings;
  /// By name.
  std::vector<Trained> trained;
  /// Of the names of those, and of all that is known of them.
  Digest trainedNames = 0;
  Digest training = 0;
  /// Sorted.
  std::vector<Digest> heldParameters;
  /// The low half of the Call::identity of each tensor that it computes, but for gradients.
  std::vector<std::uint32_t> computed;
  std::vector<RepeatedSum> repeatedSums;
  std::vector<Communicator> communicators;
  /// The highest rank on any mesh, and an op that runs there.
  std::int64_t highestRankNamed = -1;
  Site namesHighestRank;
  bool isStartup = false;
  /// Something ties its parameters to those of other ranks, or they are its own by design.
  bool sharesTraining = false;
  /// Set by whoever reports it.
  std::optional<RankMemory> memory;
  Arena arena;
};

}  // namespace proglint::job
