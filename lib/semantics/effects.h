#pragma once

#include <optional>
#include <span>

#include "semantics/facts.h"
#include "support/id_lists.h"

namespace proglint {

/// Whether the op needs the data of what is in that input slot, and not only its shape. Eager
/// deletion goes by this, whatever the kernel then does.
bool needsBuffer(const Facts& facts, const Op& op, const Slot& input);

/// Why a kernel never looks at an input.
struct IgnoredInput {
  /// The slot that it reads in its place, if any.
  std::string_view rival;
  /// Only the op's attributes make it so.
  bool byAttribute = false;
};

/// Whether whyIgnored can tell which slots the op never reads.
bool knowsInputsRead(const Facts& facts, const Op& op);

/// Nothing if the kernel may read the slot, or if that is not known.
std::optional<IgnoredInput> whyIgnored(const Facts& facts, const Op& op, const Slot& input);

/// Whether running the op may do more than give its results and draw random numbers. True for an
/// op that nothing is known of.
bool hasSideEffect(const Facts& facts, const Op& op);

/// Whether it may advance the generator that all random ops share.
bool mayDrawRandomNumbers(const Facts& facts, const Op& op);

/// The tensors (see Storage::tensor) that each op reads and writes, with those of its blocks.
///
/// In a ProgramDesc that is what the op lists. `@EMPTY@` is among it, because Paddle's graph orders
/// ops by that name like by any other. A PIR op lists nothing of what its regions use, so that is
/// added. A list stands for its members; a busy one (see BusyLists) counts as one tensor.
class Effects {
 public:
  explicit Effects(Facts& facts);

  [[nodiscard]] std::span<const VarId> reads(const Op& op) const {
    return asListed_ ? op.reads : reads_[op.id];
  }
  [[nodiscard]] std::span<const VarId> writes(const Op& op) const {
    return asListed_ ? op.writes : writes_[op.id];
  }

 private:
  bool asListed_;
  IdLists<OpId, VarId> reads_;
  IdLists<OpId, VarId> writes_;
};

}  // namespace proglint
