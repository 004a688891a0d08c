#include "load/desc/loader.h"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <unordered_map>
#include <utility>
#include <vector>

#include "ir/limits.h"
#include "load/builder.h"
#include "load/desc/attribute.h"
#include "load/desc/damage.h"
#include "load/desc/variable.h"
#include "load/desc/wire.h"
#include "load/load_error.h"
#include "ops/traits.h"

namespace proglint {
namespace {

/// The messages of one block, found before any is decoded: an op may name a variable of a block
/// that comes later in the file.
struct EncodedBlock {
  std::vector<std::string_view> variables;
  std::vector<std::string_view> ops;
};

/// The number in field 1 of a `Version` or `OpVersion`.
std::int64_t decodeVersion(std::string_view message) {
  std::int64_t version = 0;
  WireReader reader(message);
  while (const std::uint32_t tag = reader.next()) {
    if (tag == varintTag(1)) {
      version = reader.int64();
    } else {
      reader.skip();
    }
  }
  return version;
}

OpVersion decodeOpVersion(std::string_view message) {
  OpVersion entry;
  WireReader reader(message);
  while (const std::uint32_t tag = reader.next()) {
    if (tag == bytesTag(1)) {
      entry.type = reader.bytes();
    } else if (tag == bytesTag(2)) {
      entry.version = decodeVersion(reader.bytes());
    } else {
      reader.skip();
    }
  }
  return entry;
}

/// Paddle keeps the last of several slots of one name. It writes them sorted, and so once each.
void dropReplacedSlots(Arena& arena, std::span<const Slot>& slots, std::span<const VarId>& vars) {
  if (std::ranges::adjacent_find(slots, std::greater_equal(), &Slot::name) == slots.end()) return;
  std::unordered_map<std::string_view, const Slot*> last;
  for (const Slot& slot : slots) last[slot.name] = &slot;
  if (last.size() == slots.size()) return;
  SlotCollector kept;
  for (const Slot& slot : slots) {
    if (last[slot.name] != &slot && !last[slot.name]->fromAttribute) continue;
    for (const VarId var : slot.vars) kept.add(var);
    kept.endSlot(slot.name, slot.fromAttribute);
  }
  kept.store(arena, slots, vars);
}

class DescLoader {
 public:
  DescLoader(std::string_view bytes, Format format)
      : bytes_(bytes), builder_(format, kEmptyVarName, traitsOf) {}

  Program load() && {
    scanProgram(bytes_);
    builder_.linkBlocks();
    program().variables.reserve(variableCount_ + 1);
    program().names.reserve(variableCount_);
    program().ops.reserve(opCount_);
    for (std::size_t i = 0; i < blocks_.size(); ++i) {
      for (const std::string_view message : blocks_[i].variables) loadVariable(BlockId(i), message);
    }
    for (std::size_t i = 0; i < blocks_.size(); ++i) {
      for (const std::string_view message : blocks_[i].ops) loadOp(BlockId(i), message);
    }
    return std::move(builder_).finish();
  }

 private:
  Program& program() { return builder_.program(); }

  void scanProgram(std::string_view bytes) {
    WireReader reader(bytes);
    while (const std::uint32_t tag = reader.next()) {
      if (tag == bytesTag(1)) {
        scanBlock(reader.bytes());
      } else if (tag == bytesTag(4)) {
        program().version = decodeVersion(reader.bytes());
      } else if (tag == bytesTag(5)) {
        loadOpVersions(reader.bytes());
      } else {
        reader.skip();
      }
    }
    if (blocks_.empty()) {
      throw corruptProgram("no-block", "the program has no block", "export it again");
    }
  }

  void loadOpVersions(std::string_view message) {
    WireReader reader(message);
    while (const std::uint32_t tag = reader.next()) {
      if (tag == bytesTag(1)) {
        program().opVersions.push_back(decodeOpVersion(reader.bytes()));
      } else {
        reader.skip();
      }
    }
  }

  void scanBlock(std::string_view message) {
    EncodedBlock& encoded = blocks_.emplace_back();
    std::optional<std::int64_t> index;
    std::optional<std::int64_t> parent;
    std::int64_t forward = -1;
    WireReader reader(message);
    while (const std::uint32_t tag = reader.next()) {
      switch (tag) {
        case varintTag(1):
          index = reader.int32();
          break;
        case varintTag(2):
          parent = reader.int32();
          break;
        case bytesTag(3):
          checkLimit(++variableCount_, kMaxVariables, "variables");
          encoded.variables.push_back(reader.bytes());
          break;
        case bytesTag(4):
          checkLimit(++opCount_, kMaxOps, "ops");
          encoded.ops.push_back(reader.bytes());
          break;
        case varintTag(5):
          forward = reader.int32();
          break;
        default:
          reader.skip();
      }
    }
    const auto position = static_cast<std::int64_t>(blocks_.size() - 1);
    const BlockId id = builder_.addBlock({.storedIndex = index.value_or(position),
                                          .storedParent = parent.value_or(position == 0 ? -1 : 0),
                                          .storedForward = forward});
    if (!index || !parent) {
      program().defects.push_back(
          {fmt::format("block {} has no `{}`", position, index ? "parent_idx" : "idx"), id});
    }
  }

  void loadVariable(BlockId block, std::string_view message) {
    Variable var = variables_.decode(message, defect_);
    var.block = block;
    const VarId id = builder_.addVariable(var);
    if (defect_.empty()) return;
    program().defects.push_back(
        {fmt::format("variable `{}` {}", var.name, std::exchange(defect_, {})), block, {}, id});
  }

  VarId resolve(BlockId block, std::string_view name) {
    if (name == kEmptyVarName) return {};
    // The executor nests scopes by the ops that run the blocks, whatever their parents are.
    for (std::size_t depth = 0; depth < kMaxNesting; ++depth) {
      if (const VarId found = program().find(block, name)) return found;
      const OpId owner = program()[block].owner;
      if (!owner || program()[owner].block == program()[block].parent) break;
      block = program()[owner].block;
    }
    return builder_.undeclared(name);
  }

  void loadSlot(BlockId block, std::string_view message, SlotCollector& slots) {
    std::string_view name;
    WireReader reader(message);
    while (const std::uint32_t tag = reader.next()) {
      if (tag == bytesTag(1)) {
        name = reader.bytes();
      } else if (tag == bytesTag(2)) {
        slots.add(resolve(block, reader.bytes()));
      } else {
        reader.skip();
      }
    }
    if (name.data() == nullptr) defect_ = "has a slot with no name";
    slots.endSlot(name);
  }

  void loadAttribute(Op& op, std::string_view message) {
    const Attribute attribute = attributeDecoder_.decode(message, defect_);
    if (attribute.name == kCallStackAttribute) {
      op.encodedCallStack = message;
      return;
    }
    attributes_.push_back(attribute);
    if (attribute.type == AttributeType::Var || attribute.type == AttributeType::Vars) {
      for (const std::string_view name : attribute.texts()) inputs_.add(resolve(op.block, name));
      inputs_.endSlot(attribute.name, true);
    } else if (attribute.type == AttributeType::Block || attribute.type == AttributeType::Blocks) {
      for (const std::int64_t index : attribute.integers()) {
        if (const BlockId block = program().blockAt(index)) subBlocks_.push_back(block);
      }
    }
  }

  void loadOp(BlockId block, std::string_view message) {
    Op op{.block = block};
    attributes_.clear();
    subBlocks_.clear();
    WireReader reader(message);
    while (const std::uint32_t tag = reader.next()) {
      switch (tag) {
        case bytesTag(1):
          loadSlot(block, reader.bytes(), inputs_);
          break;
        case bytesTag(2):
          loadSlot(block, reader.bytes(), outputs_);
          break;
        case bytesTag(3):
          op.name = op.type = reader.bytes();
          break;
        case bytesTag(4):
          loadAttribute(op, reader.bytes());
          break;
        default:
          reader.skip();
      }
    }
    Arena& arena = builder_.arena();
    inputs_.store(arena, op.inputs, op.reads);
    outputs_.store(arena, op.outputs, op.writes);
    dropReplacedSlots(arena, op.inputs, op.reads);
    dropReplacedSlots(arena, op.outputs, op.writes);
    op.attributes = arena.copy(attributes_);
    op.subBlocks = arena.copy(subBlocks_);
    if (op.type.data() == nullptr) defect_ = "has no type";
    const OpId id = builder_.addOp(op);
    if (defect_.empty()) return;
    program().defects.push_back({"the op " + std::exchange(defect_, {}), block, id});
  }

  std::string_view bytes_;
  ProgramBuilder builder_;
  VariableDecoder variables_{builder_.arena(), bytes_.size()};
  AttributeDecoder attributeDecoder_{builder_.arena(), bytes_.size()};
  std::vector<EncodedBlock> blocks_;
  std::size_t variableCount_ = 0;
  std::size_t opCount_ = 0;

  // Of the variable or op being read.
  std::string defect_;
  SlotCollector inputs_;
  SlotCollector outputs_;
  std::vector<Attribute> attributes_;
  std::vector<BlockId> subBlocks_;
};

}  // namespace

Program loadProgramDesc(std::string bytes, Format format) {
  auto encoded = std::make_unique<const std::string>(std::move(bytes));
  try {
    Program program = DescLoader(*encoded, format).load();
    program.encoded = std::move(encoded);
    return program;
  } catch (const WireError& error) {
    throw explainDamage(*encoded, error);
  }
}

}  // namespace proglint
