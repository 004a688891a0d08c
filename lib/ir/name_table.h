#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

#include "ir/ids.h"

namespace proglint {

/// Finds a variable by its block and name. The names must outlive the table.
class NameTable {
 public:
  /// A name with its hash, to try in several blocks.
  struct Key {
    explicit Key(std::string_view text);
    std::string_view name;
    std::uint64_t hash;
  };

  void reserve(std::size_t count);
  [[nodiscard]] VarId find(BlockId block, const Key& key) const;
  /// Returns the variable that had this name in `block` until now, if any.
  VarId assign(BlockId block, const Key& key, VarId var);

 private:
  struct Entry {
    std::string_view name;
    BlockId block;
    VarId var;
  };

  [[nodiscard]] std::size_t position(BlockId block, const Key& key) const;

  /// Open addressing; a power of two in size and at most half full.
  std::vector<Entry> entries_ = std::vector<Entry>(2);
  std::size_t count_ = 0;
};

}  // namespace proglint
