#pragma once

#include <span>

#include "semantics/facts.h"
#include "support/id_lists.h"

namespace proglint::parallel {

/// The storage that each op reads and writes, as the graph of its block sees it.
///
/// In a ProgramDesc that is what the op lists. `@EMPTY@` is among it, because Paddle's graph orders
/// ops by that name like by any other. A PIR op lists nothing of what its regions use, so that is
/// added.
class Accesses {
 public:
  explicit Accesses(Facts& facts);

  [[nodiscard]] std::span<const VarId> reads(const Op& op) const {
    return pir_ ? reads_[op.id] : op.reads;
  }
  [[nodiscard]] std::span<const VarId> writes(const Op& op) const {
    return pir_ ? writes_[op.id] : op.writes;
  }

 private:
  bool pir_;
  IdLists<OpId, VarId> reads_;
  IdLists<OpId, VarId> writes_;
};

}  // namespace proglint::parallel
