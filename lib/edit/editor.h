#pragma once

#include <cstdint>
#include <list>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "ir/program.h"

namespace proglint {

struct NewSlot {
  std::string name;
  std::vector<VarId> vars;
};

/// Its attributes are set once it has an id. In PIR the type has its dialect, and the slots go by
/// position, each with one value or none.
struct NewOp {
  std::string type;
  std::vector<NewSlot> inputs;
  std::vector<NewSlot> outputs;
};

/// A dense tensor, or in PIR a list of them.
struct NewVariable {
  DataType dataType = DataType::Float32;
  std::vector<std::int64_t> dims;
  bool persistable = false;
  /// Of a list: values that have the types of its members.
  std::vector<VarId> members;
};

/// A temporary that is declared with that type's dims and data type.
NewVariable declarationLike(const Type& type);

struct SetAttribute {
  Attribute attribute;
  /// What each of its texts meant when it was set, if it names variables.
  std::vector<VarId> named;
};

struct OpEdits {
  std::set<std::string> droppedInputs;
  std::set<std::string> emptiedInputs;
  std::vector<NewSlot> inputs;
  std::vector<SetAttribute> attributes;
  std::set<std::string, std::less<>> removedAttributes;
  /// Empty if it stays.
  std::string type;
};

struct BlockEdits {
  /// None where they stay.
  BlockId parent;
  BlockId forward;
  /// Those whose contents it has taken.
  std::vector<BlockId> absorbed;
};

/// Edits to the blocks of a program. They are only recorded, and each sees those before it;
/// desc/writer.h and pir/writer.h apply them all in one pass over the original document.
///
/// The program's ids stay valid, and new ops and variables get further ones. PIR declares nothing:
/// a value exists where an op has it as a result, and goes by its number.
class Editor {
 public:
  /// `original` must outlive this.
  explicit Editor(const Program& original);
  explicit Editor(Program&&) = delete;
  Editor(const Editor&) = delete;
  Editor& operator=(const Editor&) = delete;

  /// What an op of `block` gets under that name, through parents and forward blocks; or none.
  [[nodiscard]] VarId find(BlockId block, std::string_view name) const;
  /// The same, but declares the name in `block` if it is not found.
  VarId findOrCreate(BlockId block, std::string_view name, const NewVariable& declaration);
  /// A variable with an unused name, or in PIR an unused number, for a new op to write.
  VarId createTemporary(BlockId block, const NewVariable& declaration);
  /// Changes the declared dims of a dense tensor of the original.
  void resize(VarId var, std::vector<std::int64_t> dims);
  /// Gives `vars` one new name, in every slot and attribute that means them. Throws UsageError if
  /// a block could then take one of them for another variable, or the other way round.
  void rename(std::span<const VarId> vars, std::string_view name);
  /// Removes every declaration of it. No op that stays may name it.
  void remove(VarId var);

  OpId append(BlockId block, NewOp op);
  OpId insertBefore(OpId next, NewOp op);
  OpId insertAfter(OpId previous, NewOp op);
  /// The new op may have the results of the old one, whose readers then need no change.
  OpId replace(OpId old, NewOp op);
  /// In PIR its regions go with it; the blocks of a ProgramDesc stay.
  void remove(OpId op);

  /// Moves the ops and declarations of a block to right before `next`. The blocks that had it as
  /// their parent or forward block get that of `next`. Throws UsageError if a name that moves is
  /// taken there. In PIR the moved ops take no other edit in this editor.
  void moveContents(BlockId from, OpId next);
  /// These two are for a ProgramDesc. Names are looked up as before until it is read again.
  void setParent(BlockId block, BlockId parent);
  void setForward(BlockId block, BlockId forward);

  /// Replaces what the slot of an original op holds. A ProgramDesc op gains a slot that it lacks.
  void setInput(OpId op, NewSlot slot);
  void dropInput(OpId op, std::string_view slot);
  /// Leaves the slot with no variable, as Paddle writes one that is not used.
  void emptyInput(OpId op, std::string_view slot);
  /// Replaces all of that name, or adds it. The value is copied.
  void setAttribute(OpId op, const Attribute& attribute);
  void removeAttribute(OpId op, std::string_view name);
  /// Makes it another op, with the same slots and attributes.
  void setType(OpId op, std::string_view type) { editsOf(op).type = type; }
  void removeCallStacks() { dropsCallStacks_ = edited_ = true; }
  /// Program::version.
  void setVersion(std::int64_t version);
  /// Of an op that a ProgramDesc lists with a version.
  void setOpVersion(std::string_view type, std::int64_t version);

  // The program as it now is.

  [[nodiscard]] bool edited() const { return edited_; }
  [[nodiscard]] bool dropsCallStacks() const { return dropsCallStacks_; }
  [[nodiscard]] bool anyAdded() const { return !added_.empty(); }
  [[nodiscard]] bool anyRenamed() const { return anyRenamed_; }
  [[nodiscard]] const std::list<OpId>& ops(BlockId block) const { return order_[block]; }
  [[nodiscard]] BlockId blockOf(OpId op) const { return ops_[op.index()].block; }
  [[nodiscard]] BlockId blockOf(VarId var) const { return variables_[var.index()].block; }
  /// Whether an op of the original is in another block now.
  [[nodiscard]] bool isMoved(OpId op) const {
    return added(op) == nullptr && blockOf(op) != program[op].block;
  }
  [[nodiscard]] const BlockEdits& edits(BlockId block) const { return blocks_[block]; }
  [[nodiscard]] bool isRemoved(OpId op) const { return ops_[op.index()].removed; }
  [[nodiscard]] bool isRemoved(VarId var) const { return variables_[var.index()].removed; }
  [[nodiscard]] std::string_view name(VarId var) const { return variables_[var.index()].name; }
  [[nodiscard]] bool isRenamed(VarId var) const;
  /// Null for an op of the original.
  [[nodiscard]] const NewOp* added(OpId op) const;
  /// Null if there are none.
  [[nodiscard]] const OpEdits* edits(OpId op) const;
  [[nodiscard]] const std::vector<std::pair<VarId, NewVariable>>& created(BlockId block) const {
    return created_[block];
  }
  /// Null for a variable of the original.
  [[nodiscard]] const NewVariable* declaration(VarId var) const;
  /// Null if they stay.
  [[nodiscard]] const std::vector<std::int64_t>* newDims(VarId var) const;
  [[nodiscard]] std::optional<std::int64_t> newVersion() const { return version_; }
  [[nodiscard]] const std::map<std::string, std::int64_t>& newOpVersions() const {
    return opVersions_;
  }

  const Program& program;

 private:
  struct OpState {
    BlockId block;
    std::list<OpId>::iterator position;
    bool removed = false;
  };

  struct VariableState {
    BlockId block;
    std::string_view name;
    bool removed = false;
    /// Its position in `created_`, if it is new.
    std::size_t declaration = 0;
  };

  [[nodiscard]] VarId findOwn(BlockId block, std::string_view name) const;
  [[nodiscard]] bool wouldClash(std::span<const VarId> vars, std::string_view name) const;
  [[nodiscard]] std::vector<VarId> variablesNamedBy(OpId op, const Attribute& attribute) const;
  void assignName(VarId var, std::string_view name);
  OpId insertAt(BlockId block, std::list<OpId>::iterator next, NewOp op);
  OpEdits& editsOf(OpId op);

  Arena arena_;
  std::vector<OpState> ops_;
  std::vector<VariableState> variables_;
  IdMap<BlockId, std::list<OpId>> order_;
  IdMap<BlockId, std::vector<std::pair<VarId, NewVariable>>> created_;
  IdMap<BlockId, BlockEdits> blocks_;
  std::vector<NewOp> added_;
  std::map<OpId, OpEdits> edits_;
  /// Tried before the program's own table.
  std::map<std::pair<BlockId, std::string_view>, VarId> newNames_;
  std::map<VarId, std::vector<std::int64_t>> dims_;
  std::map<std::string, std::int64_t> opVersions_;
  std::optional<std::int64_t> version_;
  /// That of the last temporary.
  std::int64_t number_ = 0;
  bool edited_ = false;
  bool dropsCallStacks_ = false;
  bool anyRenamed_ = false;
};

}  // namespace proglint
