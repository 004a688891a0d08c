#include "ir/program.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <utility>

#include "ir/limits.h"

namespace proglint {

std::string_view formatName(Format format) {
  constexpr std::array<std::string_view, 3> kFormatNames{"protobuf", "pbtxt", "pir"};
  return kFormatNames[static_cast<std::size_t>(format)];
}

bool Program::has(Trait trait) const {
  return std::ranges::any_of(opTraits, [&](const TraitSet& traits) { return traits.has(trait); });
}

BlockId Program::blockAt(std::int64_t index) const {
  return index >= 0 && std::cmp_less(index, blocks.size()) ? BlockId(index) : BlockId();
}

VarId Program::findOwn(BlockId block, std::string_view name) const {
  return names.find(block, NameTable::Key(name));
}

VarId Program::find(BlockId block, std::string_view name) const {
  const NameTable::Key key(name);
  for (const BlockId scope : (*this)[block].scopes) {
    if (const VarId var = names.find(scope, key)) return var;
  }
  return {};
}

OpId Program::enclosingOp(OpId op, BlockId block) const {
  // Owners can form a cycle in a damaged file.
  for (std::size_t depth = 0; op && depth <= kMaxNesting; ++depth) {
    const BlockId home = (*this)[op].block;
    if (home == block) return op;
    op = (*this)[home].owner;
  }
  return {};
}

std::optional<std::string> Program::exporterRelease() const {
  if (isPir() || !version || *version <= 0) return std::nullopt;
  return fmt::format("{}.{}.{}", *version / 1'000'000, *version / 1000 % 1000, *version % 1000);
}

}  // namespace proglint
