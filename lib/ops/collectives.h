#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "ir/op.h"

namespace proglint {

enum class Exchange : std::uint8_t {
  AllReduce,
  Reduce,
  ReduceScatter,
  AllGather,
  Broadcast,
  Scatter,
  AllToAll,
  Barrier,
  Send,
  Receive,
  /// It computes, and exchanges what it needs as it does. Its operands may differ between ranks.
  Computation,
  /// It names a ring and waits for nobody.
  Local,
  /// It finds the other ranks of a new communicator.
  Meeting,
  /// It makes the communicator, from the result of a meeting.
  Joining,
};

enum class Reduction : std::uint8_t { None, Sum, Max, Min, Product, Average, Other };

/// "all-reduce", "send".
std::string_view exchangeName(Exchange kind);
/// "sum", "maximum"; empty for None.
std::string_view reductionName(Reduction reduction);

/// What an op asks of the other ranks of its ring, whichever way it is spelt.
struct Collective {
  std::int64_t ring = 0;
  /// The root or the peer, as a position in the ring; -1 if it has none.
  std::int32_t partner = -1;
  /// How many ranks it says that the ring has, or 0; and its own position there, or -1.
  std::int32_t size = 0;
  std::int32_t position = -1;
  /// It passes one of this many parts of its tensor.
  std::int32_t parts = 1;
  Exchange kind = Exchange::Local;
  Reduction reduction = Reduction::None;
  /// On a GPU the ops after it do not wait for it.
  bool onOwnStream = false;
  /// The shape travels before the data.
  bool passesShape = false;

  [[nodiscard]] bool isMessage() const {
    return kind == Exchange::Send || kind == Exchange::Receive;
  }
  [[nodiscard]] bool waits() const { return kind < Exchange::Local; }
  /// Every rank gets the same result.
  [[nodiscard]] bool equalizes() const {
    return kind == Exchange::AllReduce || kind == Exchange::AllGather ||
           kind == Exchange::Broadcast;
  }
};

/// Nothing for an op that uses no ring, or that is not known.
std::optional<Collective> collectiveOf(const Op& op);

}  // namespace proglint
