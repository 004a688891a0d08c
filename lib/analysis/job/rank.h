#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "analysis/job/digest.h"
#include "ir/job.h"
#include "ops/collectives.h"
#include "semantics/facts.h"

namespace proglint::job {

/// An op of a program that is no longer in memory.
struct Site {
  std::uint32_t block = 0;
  std::uint32_t op = 0;
  std::string_view type;
  std::string_view layer;
  /// The user's Python line; `file` is empty if the program does not say.
  std::string_view file;
  std::int64_t line = 0;
};

/// The branches and loops around an op.
struct Guard {
  /// The innermost of them; if one hangs on the rank's own data, that one.
  Site site;
  /// Their kinds, the ops that compute their conditions, and the numbers in those ops.
  Digest nesting = 0;
  Digest form = 0;
  Digest numbers = 0;
  /// A condition hangs on data; on data that the other ranks do not have.
  bool onData = false;
  bool onOwnData = false;
};

/// An op that waits for other ranks.
struct Call {
  Collective what;
  Site site;
  /// Null if it always runs, once.
  const Guard* guard = nullptr;
  std::string_view tensor;
  /// Those whose gradients or values it carries, in their order in the tensor.
  std::span<const std::string_view> parameters;
  /// Equal on ranks that compute the tensor in the same way; 0 if it tells nothing.
  Digest identity = 0;
  /// -1 where a size is not known.
  std::span<const std::int64_t> dims;
  bool hasShape = false;
  DataType dataType = DataType::Unknown;
  bool carriesGradients = false;
  bool carriesState = false;

  /// What travels, which may be a part of the tensor.
  [[nodiscard]] std::optional<std::int64_t> elements() const;
  [[nodiscard]] std::optional<std::int64_t> bytes() const;
  /// All that the other side must agree with. A send and its receive have the same.
  [[nodiscard]] Digest wire() const;
};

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

struct RankMemory {
  std::int64_t parameterBytes = 0;
  std::int64_t peakBytes = 0;
  /// Otherwise the figures are lower bounds.
  bool exact = false;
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

/// Nothing if the sizes overflow.
std::optional<RankMemory> measureMemory(Facts& facts);

}  // namespace proglint::job
