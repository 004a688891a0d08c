#pragma once

#include <program_desc.pb.h>

#include <algorithm>
#include <optional>
#include <string>
#include <vector>

namespace proglint::testing {

/// The oracle of the editor's property test: it changes the messages at once and works by names,
/// where the editor records its edits and works by ids.
struct SlowEditor {
  proto::ProgramDesc program;

  proto::BlockDesc& block(int index) { return *program.mutable_blocks(index); }

  [[nodiscard]] std::vector<int> reach(int from) const {
    std::vector<int> seen{from};
    for (std::size_t i = 0; i < seen.size(); ++i) {
      const proto::BlockDesc& next = program.blocks(seen[i]);
      for (const int other : {next.parent_idx(), next.forward_block_idx()}) {
        if (other >= 0 && std::ranges::count(seen, other) == 0) seen.push_back(other);
      }
    }
    return seen;
  }

  /// The block whose declaration an op of `from` gets.
  [[nodiscard]] std::optional<int> home(int from, const std::string& name) const {
    for (const int index : reach(from)) {
      for (const proto::VarDesc& var : program.blocks(index).vars()) {
        if (var.name() == name) return index;
      }
    }
    return std::nullopt;
  }

  /// Whether some block sees both `index` and a declaration of `name`.
  [[nodiscard]] bool meets(int index, const std::string& name) const {
    for (int from = 0; from < program.blocks_size(); ++from) {
      if (std::ranges::count(reach(from), index) > 0 && home(from, name)) return true;
    }
    return false;
  }

  std::vector<std::string*> mentions(int index, const std::string& name) {
    std::vector<std::string*> found;
    const auto collect = [&](int from, auto* texts) {
      for (std::string& text : *texts) {
        if (text == name && home(from, name) == index) found.push_back(&text);
      }
    };
    for (proto::BlockDesc& each : *program.mutable_blocks()) {
      for (proto::OpDesc& op : *each.mutable_ops()) {
        for (auto& slot : *op.mutable_inputs()) collect(each.idx(), slot.mutable_arguments());
        for (auto& slot : *op.mutable_outputs()) collect(each.idx(), slot.mutable_arguments());
        int inner = each.idx();
        for (proto::OpAttr& attribute : *op.mutable_attrs()) {
          collect(each.idx(), attribute.mutable_vars_name());
          if (attribute.name() == "sub_block") inner = attribute.block_idx();
          if (attribute.name() == "op_role_var") collect(each.idx(), attribute.mutable_strings());
          if (attribute.name().starts_with("skip_")) collect(inner, attribute.mutable_strings());
        }
      }
    }
    return found;
  }

  void rename(int index, const std::string& from, const std::string& to) {
    for (std::string* text : mentions(index, from)) *text = to;
    for (proto::VarDesc& var : *block(index).mutable_vars()) {
      if (var.name() == from) var.set_name(to);
    }
  }

  proto::OpDesc& insertOp(int index, int position) {
    auto& ops = *block(index).mutable_ops();
    ops.Add();
    for (int i = ops.size() - 1; i > position; --i) ops.SwapElements(i, i - 1);
    return ops[position];
  }

  template <class Messages, class Predicate>
  static void eraseIf(Messages* messages, Predicate unwanted) {
    messages->erase(std::remove_if(messages->begin(), messages->end(), unwanted), messages->end());
  }
};

}  // namespace proglint::testing
