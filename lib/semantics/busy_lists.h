#pragma once

#include <cstddef>
#include <map>

#include "semantics/facts.h"

namespace proglint {

/// PIR's lists that have many members and many readers. A file names such a list once for each
/// reader, so a pass that visited the members for each reader would take quadratic time.
class BusyLists {
 public:
  struct Readers {
    std::size_t count = 0;
    /// In running order, among the ops that run; the last two among those that need the data.
    OpId first;
    OpId last;
    OpId firstOfData;
    OpId lastOfData;
  };

  explicit BusyLists(Facts& facts);

  [[nodiscard]] const std::map<VarId, Readers>& all() const { return readers_; }
  [[nodiscard]] bool has(VarId var) const { return readers_.contains(var); }
  /// Whether `op` is neither the first nor the last to read the busy list `var`, and so has no
  /// bearing on how long its members live.
  [[nodiscard]] bool isInnerRead(const Op& op, VarId var) const;

 private:
  std::map<VarId, Readers> readers_;
};

}  // namespace proglint
