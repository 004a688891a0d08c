#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "ir/ids.h"
#include "ir/name_table.h"
#include "ir/op.h"
#include "ir/type.h"
#include "support/arena.h"

namespace proglint {

enum class Format : std::uint8_t { Protobuf, Pbtxt, Pir };

/// "protobuf", "pbtxt" or "pir".
std::string_view formatName(Format format);

/// What a ProgramDesc writes in place of a variable.
inline constexpr std::string_view kEmptyVarName = "@EMPTY@";

/// Named storage. A ProgramDesc may write it many times; a PIR value is defined once.
struct Variable {
  VarId id;
  /// None if ops name it but no block in their reach declares it.
  BlockId block;
  /// In PIR, `%` and the value's number.
  std::string_view name;
  /// The name that a PIR parameter, input or output goes by; empty for all else.
  std::string_view label;
  Type type;
  /// A later declaration of this name in the same block, which is the one that ops get.
  VarId supersededBy;
  bool persistable = false;
  bool isParameter = false;
  bool needCheckFeed = false;
  bool isBlockArgument = false;

  [[nodiscard]] bool declared() const { return static_cast<bool>(block); }
  [[nodiscard]] std::string_view displayName() const { return label.empty() ? name : label; }
};

struct Block {
  /// Its position in the file, which is what other blocks and ops refer to.
  BlockId id;
  /// None if absent, out of range or the block itself. Longer cycles are possible; `scopes` has
  /// none.
  BlockId parent;
  BlockId forward;
  /// The first op that has it among its sub-blocks.
  OpId owner;
  /// The three indices as stored.
  std::int64_t storedIndex = 0;
  std::int64_t storedParent = -1;
  std::int64_t storedForward = -1;
  std::span<const Op> ops;
  std::span<const VarId> variables;
  /// PIR's block arguments.
  std::span<const VarId> arguments;
  /// Where names are looked up: itself, then breadth-first through parents and forward blocks.
  std::span<const BlockId> scopes;
};

/// Something that Paddle's reader refuses, but that did not stop ours.
struct Defect {
  std::string message;
  BlockId block;
  OpId op;
  VarId variable;
};

struct OpVersion {
  std::string_view type;
  std::int64_t version = 0;
};

/// A program in any format. It is not changed after loading, and owns all that its views point to.
struct Program {
  Format format = Format::Protobuf;
  /// In a ProgramDesc the exporter's major * 10^6 + minor * 10^3 + patch; in PIR the file version.
  std::optional<std::int64_t> version;
  std::int64_t fileBytes = 0;
  /// Never empty.
  std::vector<Block> blocks;
  std::vector<Op> ops;
  /// The first stands for "no variable".
  std::vector<Variable> variables;
  /// Each type once, in order of first use.
  std::vector<std::string_view> opTypes;
  /// The traits of each of those types.
  std::vector<TraitSet> opTraits;
  std::vector<OpVersion> opVersions;
  std::vector<Defect> defects;

  /// PIR's JSON, or the binary form of a ProgramDesc, also of one that was read from text.
  std::unique_ptr<const std::string> encoded;
  Arena arena;
  NameTable names;

  const Block& operator[](BlockId id) const { return blocks[id.index()]; }
  const Op& operator[](OpId id) const { return ops[id.index()]; }
  const Variable& operator[](VarId id) const { return variables[id.index()]; }

  [[nodiscard]] bool isPir() const { return format == Format::Pir; }
  [[nodiscard]] const Block& topBlock() const { return blocks.front(); }
  /// Whether any of its ops has the trait.
  [[nodiscard]] bool has(Trait trait) const;
  /// The block at a stored index, or none.
  [[nodiscard]] BlockId blockAt(std::int64_t index) const;

  /// What `block` itself declares under that name. PIR values are found by number and by label.
  [[nodiscard]] VarId findOwn(BlockId block, std::string_view name) const;
  /// What an op of `block` gets under that name.
  [[nodiscard]] VarId find(BlockId block, std::string_view name) const;

  /// The op of `block` that runs `op`: itself, or the owner of a block around it. Else none.
  [[nodiscard]] OpId enclosingOp(OpId op, BlockId block) const;

  /// "2.4.2"; nothing for PIR, a development build or a file with no version.
  [[nodiscard]] std::optional<std::string> exporterRelease() const;
};

/// `describe(op)` for the first op of each type, by Op::typeIndex.
template <class Describe>
auto perOpType(const Program& program, Describe describe) {
  std::vector<decltype(describe(program.ops.front()))> table(program.opTypes.size());
  std::vector<char> described(table.size());
  for (const Op& op : program.ops) {
    if (std::exchange(described[op.typeIndex], 1) == 0) table[op.typeIndex] = describe(op);
  }
  return table;
}

}  // namespace proglint
