#include <random>

#include "edit/desc/writer.h"
#include "edit/editor.h"
#include "load/load.h"
#include "support/usage_error.h"
#include "testing/catch.h"
#include "unit/edit/slow_editor.h"

namespace proglint::testing {
namespace {

/// Makes a program with shadowed names, forward blocks and unknown fields at every level, and
/// gives the same random edits to the editor and to the oracle.
class RandomEdits {
 public:
  explicit RandomEdits(unsigned seed)
      : random_(seed), loaded_(loadProgram(makeProgram())), editor_(loaded_) {}

  void editOnce() {
    const int index = below(slow_.program.blocks_size());
    // clang-format off
    switch (below(12)) {
      case 0: case 1: return create(index);
      case 2: case 3: case 4: return rename(index);
      case 5: case 6: return insert(index);
      case 7: return removeVariable(index);
      case 8: case 9: case 10: return changeOp(index);
      default: return removeCallStacks();
    }
    // clang-format on
  }

  void compare() const {
    proto::ProgramDesc written;
    REQUIRE(written.ParseFromString(writeProgramDesc(editor_)));
    if (written.SerializeAsString() != slow_.program.SerializeAsString()) {
      FAIL(written.DebugString() << "\nis not\n" << slow_.program.DebugString());
    }
  }

 private:
  int below(int limit) { return static_cast<int>(random_() % static_cast<unsigned>(limit)); }
  std::string anyName() { return "v" + std::to_string(below(9)); }

  std::vector<std::string> visibleNames(int index) {
    std::vector<std::string> names;
    for (int i = 0; i < 4; ++i) {
      if (const std::string name = anyName(); slow_.home(index, name)) names.push_back(name);
    }
    return names;
  }

  template <class Message>
  Message& withUnknownField(Message& message) {
    if (below(2) == 0) {
      Message::GetReflection()->MutableUnknownFields(&message)->AddVarint(90, random_());
    }
    return message;
  }

  static proto::OpAttr& addAttribute(proto::OpDesc& op, const char* name, proto::AttrType type) {
    proto::OpAttr& attribute = *op.add_attrs();
    attribute.set_name(name);
    attribute.set_type(type);
    return attribute;
  }

  static void fill(proto::OpSlot& slot, const char* name, const std::vector<std::string>& names) {
    slot.set_parameter(name);
    for (const std::string& each : names) slot.add_arguments(each);
  }

  void makeOp(int index) {
    proto::OpDesc& op = withUnknownField(*slow_.block(index).add_ops());
    op.set_type("op" + std::to_string(below(1000)));
    fill(withUnknownField(*op.add_inputs()), "X", visibleNames(index));
    fill(*op.add_inputs(), "Y", {"@EMPTY@"});
    fill(*op.add_outputs(), "Out", visibleNames(index));
    const auto addNames = [&](auto* texts, int from) {
      for (const std::string& name : visibleNames(from)) *texts->Add() = name;
    };
    addNames(addAttribute(op, "op_callstack", proto::STRINGS).mutable_strings(), index);
    addNames(addAttribute(op, "labels", proto::STRINGS).mutable_strings(), index);
    addNames(withUnknownField(addAttribute(op, "axes", proto::VARS)).mutable_vars_name(), index);
    addNames(addAttribute(op, "op_role_var", proto::STRINGS).mutable_strings(), index);
    const int inner = below(slow_.program.blocks_size());
    addAttribute(op, "sub_block", proto::BLOCK).set_block_idx(inner);
    addNames(addAttribute(op, "skip_eager_deletion_vars", proto::STRINGS).mutable_strings(), inner);
  }

  proto::VarDesc& declare(int index, const std::string& name) {
    proto::VarDesc& var = *slow_.block(index).add_vars();
    var.set_name(name);
    var.set_persistable(false);
    var.mutable_type()->set_type(proto::VarType::DENSE_TENSOR);
    auto& tensor = *var.mutable_type()->mutable_dense_tensor()->mutable_tensor();
    tensor.set_data_type(proto::VarType::INT64);
    tensor.add_dims(-1);
    return var;
  }

  std::string makeProgram() {
    const int count = 1 + below(4);
    for (int index = 0; index < count; ++index) {
      proto::BlockDesc& block = withUnknownField(*slow_.program.add_blocks());
      block.set_idx(index);
      block.set_parent_idx(index == 0 ? -1 : below(index));
      if (index > 1 && below(2) == 0) block.set_forward_block_idx(below(index));
      for (int i = 0; i < 3; ++i) withUnknownField(declare(index, anyName()));
    }
    for (int index = 0; index < count; ++index) {
      for (int left = below(4); left > 0; --left) makeOp(index);
    }
    return withUnknownField(slow_.program).SerializeAsString();
  }

  void create(int index) {
    const std::string name = anyName();
    const bool isNew = !slow_.home(index, name);
    // A declaration that hides one from a third block changes what that block's ops mean.
    if (isNew && slow_.meets(index, name)) return;
    const VarId before = editor_.find(BlockId(index), name);
    REQUIRE(static_cast<bool>(before) == !isNew);
    const VarId var = editor_.findOrCreate(BlockId(index), name, {DataType::Int64, {-1}});
    REQUIRE(var == (isNew ? editor_.find(BlockId(index), name) : before));
    if (isNew) declare(index, name);
  }

  void rename(int index) {
    const std::string from = anyName();
    const std::string to = anyName();
    const auto home = slow_.home(index, from);
    if (!home || from == to) return;
    const VarId var = editor_.find(BlockId(index), from);
    if (slow_.meets(*home, to)) {
      REQUIRE_THROWS_AS(editor_.rename({&var, 1}, to), UsageError);
      return;
    }
    editor_.rename({&var, 1}, to);
    slow_.rename(*home, from, to);
  }

  OpId opAt(int index, int position) {
    return *std::next(editor_.ops(BlockId(index)).begin(), position);
  }

  void insert(int index) {
    const BlockId block(index);
    const int size = slow_.block(index).ops_size();
    const int position = below(size + 1);
    const auto names = visibleNames(index);
    NewOp op{"added", {{"X"}}};
    for (const std::string& name : names) op.inputs[0].vars.push_back(editor_.find(block, name));
    if (position == size) {
      editor_.append(block, op);
    } else if (position % 2 == 1) {
      editor_.insertAfter(opAt(index, position - 1), op);
    } else {
      editor_.insertBefore(opAt(index, position), op);
    }
    proto::OpDesc& message = slow_.insertOp(index, position);
    message.set_type("added");
    fill(*message.add_inputs(), "X", names);
  }

  void removeVariable(int index) {
    const std::string name = anyName();
    const auto home = slow_.home(index, name);
    if (!home || !slow_.mentions(*home, name).empty()) return;
    editor_.remove(editor_.find(BlockId(index), name));
    SlowEditor::eraseIf(slow_.block(*home).mutable_vars(),
                        [&](const proto::VarDesc& var) { return var.name() == name; });
  }

  void setRoleVariables(int index, OpId id, proto::OpDesc& op) {
    const auto names = visibleNames(index);
    const std::vector<std::string_view> views(names.begin(), names.end());
    editor_.setAttribute(id, {"op_role_var", AttributeType::Strings, std::span(views)});
    auto& all = *op.mutable_attrs();
    const auto found = std::find_if(all.begin(), all.end(),
                                    [](const auto& one) { return one.name() == "op_role_var"; });
    auto& stored = found != all.end() ? *found : addAttribute(op, "op_role_var", proto::STRINGS);
    stored.mutable_strings()->Assign(names.begin(), names.end());
  }

  void changeOp(int index) {
    auto& ops = *slow_.block(index).mutable_ops();
    if (ops.empty()) return;
    const int position = below(ops.size());
    const OpId id = opAt(index, position);
    const int choice = below(4);
    if (choice == 0) return setRoleVariables(index, id, ops[position]);
    if (choice == 1) {
      editor_.dropInput(id, "X");
      SlowEditor::eraseIf(ops[position].mutable_inputs(),
                          [](const proto::OpSlot& slot) { return slot.parameter() == "X"; });
      return;
    }
    editor_.remove(id);
    ops.DeleteSubrange(position, 1);
  }

  void removeCallStacks() {
    editor_.removeCallStacks();
    for (proto::BlockDesc& block : *slow_.program.mutable_blocks()) {
      for (proto::OpDesc& op : *block.mutable_ops()) {
        SlowEditor::eraseIf(op.mutable_attrs(),
                            [](const proto::OpAttr& one) { return one.name() == "op_callstack"; });
      }
    }
  }

  std::mt19937 random_;
  SlowEditor slow_;
  Program loaded_;
  Editor editor_;
};

TEST_CASE("random edit sequences give what editing the messages one by one gives", "[edit]") {
  for (unsigned seed = 0; seed < 150; ++seed) {
    INFO("seed " << seed);
    RandomEdits edits(seed);
    for (int step = 0; step < 40; ++step) {
      if (step % 10 == 0) edits.compare();
      edits.editOnce();
    }
    edits.compare();
  }
}

}  // namespace
}  // namespace proglint::testing
