#pragma once

#include <span>
#include <utility>
#include <vector>

#include "semantics/facts.h"
#include "support/id_lists.h"

namespace proglint {

/// What eager deletion does with a variable.
enum class Fate : std::uint8_t {
  Freed,
  Undeclared,
  NotATensor,
  Persistable,
  Kept,           ///< By `--keep`.
  SkipList,       ///< See SkipLists::keeper.
  NeverUsed,      ///< No op of its own block writes it or needs its data.
  NextCondition,  ///< PIR: its loop reads it after the body has ended.
  OuterStorage,   ///< PIR: another name for a value of an outer block.
};

using FreeList = std::vector<std::pair<OpId, VarId>>;

/// The variables that Paddle's executor frees after each op.
class EagerDeletion {
 public:
  explicit EagerDeletion(Facts& facts);

  /// Sorted by name, bytewise.
  [[nodiscard]] std::span<const VarId> frees(OpId op) const { return frees_[op]; }
  [[nodiscard]] std::size_t freeCount() const { return frees_.valueCount(); }
  [[nodiscard]] Fate fate(VarId var) const { return fates_[var]; }
  /// The op that frees `var`, or none. In shard mode there may be earlier ones too.
  [[nodiscard]] OpId freedBy(VarId var) const { return freedBy_[var]; }

 private:
  IdMap<VarId, Fate> fates_;
  IdMap<VarId, OpId> freedBy_;
  IdLists<OpId, VarId> frees_;
};

}  // namespace proglint
