#pragma once

#include <cstdint>
#include <deque>
#include <initializer_list>
#include <string>
#include <string_view>
#include <unordered_set>
#include <vector>

#include "edit/desc/op_forms.h"
#include "ir/program.h"

namespace proglint {

/// A variable of a Draft.
using Ref = Id<struct DraftVariableTag>;
using Refs = std::vector<Ref>;

struct DraftVariable {
  std::string name;
  Type type;
  BlockId block;
  bool persistable = false;
  /// Callers or the weights know it by its name.
  bool named = false;
  bool fed = false;
  /// An op may write it again, so nothing is known of what it holds.
  bool overwritten = false;
  /// It is certain to have no elements.
  bool empty = false;
  bool nonNegative = false;
  /// All its elements, if the program spells them out.
  Attribute::Value constant;
  /// The single numbers that it was stacked from, if it was.
  Refs elements;
};

struct DraftSlot {
  std::string_view name;
  Refs vars;
};

struct DraftOp {
  std::string_view type;
  std::vector<DraftSlot> inputs;
  std::vector<DraftSlot> outputs;
  std::vector<Attribute> attributes;
  /// Attributes whose value is a variable, or a list of them.
  std::vector<DraftSlot> variableAttributes;
  /// The PIR op that it stands for.
  OpId origin;
  BlockId subBlock;
  /// It goes if nothing reads its outputs.
  bool removable = false;
};

struct DraftBlock {
  BlockId parent;
  std::vector<DraftOp> ops;
};

/// Thrown for an op that has no exact equivalent. The reason follows the op's type.
struct NoEquivalent {
  std::string reason;
};

/// A ProgramDesc in the making.
class Draft {
 public:
  explicit Draft(const Release& release) : forms(release), blocks(1) {}

  DraftVariable& operator[](Ref var) { return variables[var.index()]; }
  const DraftVariable& operator[](Ref var) const { return variables[var.index()]; }

  /// Keeps a name from every temporary.
  void reserve(std::string_view name) { reserved_.insert(name); }
  /// In the present block, with a name that starts with `stem`.
  Ref temporary(std::string_view stem, const Type& type);
  /// A dense tensor's type, with its dims kept here.
  Type tensor(DataType dataType, std::span<const std::int64_t> dims);

  /// Throws NoEquivalent if the release lacks the op.
  const OpForm& form(std::string_view type);
  /// Appends to the present block, and adds the op's defaults. Throws NoEquivalent.
  void add(DraftOp op, std::initializer_list<Setting> settings = {});
  /// The same for an op with one output, `Out`, which is returned.
  Ref emit(std::string_view type, std::vector<DraftSlot> inputs,
           std::initializer_list<Setting> settings, const Type& result);
  void assign(Ref from, Ref to);
  /// `var` itself if it has that type.
  Ref cast(Ref var, DataType to);

  /// Makes a block inside the present one, which then is the present one.
  BlockId enterBlock();
  void leaveBlock() { block = blocks[block.index()].parent; }

  /// Drops the constants that became attributes, and whatever else nothing reads.
  void sweep();
  /// Gives each op that has a block the outer variables that the block reads and writes.
  void listOuterVariables();

  OpForms forms;
  Arena arena;
  /// They never move.
  std::deque<DraftVariable> variables;
  std::vector<DraftBlock> blocks;
  BlockId block{0};
  /// What new ops stand for.
  OpId origin;

 private:
  std::unordered_set<std::string_view> reserved_;
};

/// The binary form. `source` is what the origins of the ops refer to.
std::string encodeDraft(const Draft& draft, const Program& source);

}  // namespace proglint
