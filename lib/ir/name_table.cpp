#include "ir/name_table.h"

#include <bit>
#include <utility>

#include "support/quick_hash.h"

namespace proglint {

NameTable::Key::Key(std::string_view text) : name(text), hash(quickHash(text)) {}

void NameTable::reserve(std::size_t count) {
  if (count * 2 <= entries_.size()) return;
  const auto old = std::exchange(entries_, std::vector<Entry>(std::bit_ceil(count * 2)));
  for (const Entry& entry : old) {
    if (entry.var) entries_[position(entry.block, Key(entry.name))] = entry;
  }
}

std::size_t NameTable::position(BlockId block, const Key& key) const {
  constexpr std::uint64_t kGoldenRatio = 0x9e3779b97f4a7c15U;
  const std::size_t mask = entries_.size() - 1;
  std::size_t at = (key.hash ^ ((block.index() * kGoldenRatio) >> 32U)) & mask;
  while (entries_[at].var && (entries_[at].block != block || entries_[at].name != key.name)) {
    at = (at + 1) & mask;
  }
  return at;
}

VarId NameTable::find(BlockId block, const Key& key) const {
  return entries_[position(block, key)].var;
}

VarId NameTable::assign(BlockId block, const Key& key, VarId var) {
  reserve(count_ + 1);
  const VarId previous = std::exchange(entries_[position(block, key)], {key.name, block, var}).var;
  if (!previous) ++count_;
  return previous;
}

}  // namespace proglint
