#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "analysis/job/groups.h"

namespace proglint::job {

/// One rank's calls on a channel.
struct Party {
  std::int64_t rank = kNoRank;
  std::vector<const Call*> calls;

  /// Null past the end.
  [[nodiscard]] const Call* at(std::size_t position) const {
    return position < calls.size() ? calls[position] : nullptr;
  }
};

/// Calls that are matched by their order: a group's collectives, or the messages from one rank to
/// another.
struct Channel {
  const Group* group = nullptr;
  /// For messages, the sender and the receiver, of which one may be kNoRank.
  std::vector<Party> parties;
  bool carriesMessages = false;
};

/// Group by group.
std::vector<Channel> channelsOf(Ranks ranks, std::span<const Group> groups);

/// The party that most others are like; of two, the first.
const Party& commonestParty(const Channel& channel);

/// Ranks that do the same at one position of a channel.
struct Side {
  RankList ranks;
  /// That of the first of them; null if it has none left.
  const Call* call = nullptr;
};

/// The first position at which the parties of a channel do not fit together.
struct Mismatch {
  enum class Kind : std::uint8_t {
    Lacks,  ///< `odd` does not make the call of `rest`.
    Adds,   ///< `rest` does not make the call of `odd`.
    Order,  ///< Each makes the other's call later.
    Swap,   ///< The same, and the two look alike, so that nothing fails.
    Operation,
    Reduction,
    Root,
    DataType,
    Shape,
    Protocol,     ///< They disagree on `nranks`, or on whether the shape travels too.
    Members,      ///< Their buffers hold other gradients, or in another order.
    Content,      ///< Each passes another tensor, although it has the other side's too.
    Alone,        ///< No other rank is there. The rest is empty, as it is for the next two.
    BeyondGroup,  ///< All name a size, root or peer that the group does not have.
    BeyondJob,    ///< Nor does the job.
  };

  Kind kind = Kind::Lacks;
  const Channel* channel = nullptr;
  std::size_t position = 0;
  Side odd;
  Side rest;
  /// It is one under any grouping of the ranks, and whatever their data.
  bool certain = true;
};

/// Calls that fit, and that the two sides make under different conditions.
struct GuardMismatch {
  const Channel* channel = nullptr;
  Side odd;
  Side rest;
  /// The conditions differ only in their numbers, and no data plays a part.
  bool certain = false;
};

struct Comparison {
  std::optional<Mismatch> mismatch;
  std::optional<GuardMismatch> guards;
};

Comparison compareParties(Ranks ranks, const Channel& channel);

/// Whether that many ranks, which differ from that many others, cannot be groups of their own.
bool cannotStandApart(const Group& group, std::size_t odd, std::size_t rest);

}  // namespace proglint::job
