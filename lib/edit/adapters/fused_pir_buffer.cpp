#include <numeric>
#include <utility>
#include <vector>

#include "edit/adapters/fused_buffers.h"
#include "edit/adapters/spellings.h"
#include "ops/traits.h"
#include "semantics/def_use.h"

namespace proglint {
namespace {

using Numbers = std::vector<std::int64_t>;

class PirBuffer {
 public:
  PirBuffer(Facts& facts, Editor& editor, const Op& after, bool takesMean)
      : facts_(facts),
        editor_(editor),
        after_(after),
        // Constants are inserted before an op, so one stands in for the end of what is added.
        end_(editor.insertAfter(after.id, {})),
        takesMean_(takesMean) {}

  std::string write(std::span<const FusedMember> members) {
    type_ = editor_.program[members.front().var].type.dataType;
    std::vector<VarId> given;
    Numbers sizes;
    for (const FusedMember& member : members) {
      given.push_back(member.var);
      sizes.push_back(elementCount(editor_.program[member.var].type.dims).value_or(0));
    }
    // A member that is 1 on each rank holds their number after the sum.
    if (takesMean_) {
      given.push_back(insertFull(editor_, end_, {type_, {1}}, 1));
      sizes.push_back(1);
    }
    const Numbers total{std::accumulate(sizes.begin(), sizes.end(), std::int64_t{0})};
    const VarId buffer = coalesce(given, total);
    const std::vector<VarId> parts = cut(allReduce(buffer, total), sizes);
    for (std::size_t i = 0; i < members.size(); ++i) {
      VarId part = parts[i];
      if (takesMean_) {
        part = temporary({type_, {sizes[i]}});
        add("pd_op.divide", {parts[i], parts.back()}, {part});
      }
      restore(members[i], part);
    }
    editor_.remove(end_);
    return std::string(editor_.name(buffer));
  }

 private:
  VarId temporary(const NewVariable& like) { return editor_.createTemporary(after_.block, like); }

  OpId add(std::string_view type, const std::vector<VarId>& operands,
           const std::vector<VarId>& results) {
    NewOp made{.type = std::string(type)};
    for (const VarId var : operands) made.inputs.push_back({{}, {var}});
    for (const VarId var : results) made.outputs.push_back({{}, {var}});
    return editor_.insertBefore(end_, std::move(made));
  }

  VarId coalesce(const std::vector<VarId>& given, const Numbers& total) {
    const VarId list = temporary({.members = given});
    add("builtin.combine", given, {list});
    const VarId buffer = temporary({type_, total});
    const OpId op = add("pd_op.coalesce_tensor", {list}, {temporary({.members = given}), buffer});
    using enum AttributeType;
    for (const Attribute& attribute :
         std::initializer_list<Attribute>{{"dtype", DataType, dataTypeName(type_)},
                                          {"copy_data", Bool, std::int64_t{1}},
                                          {"set_constant", Bool, std::int64_t{0}},
                                          {"persist_output", Bool, std::int64_t{0}},
                                          {"constant", Float, 0.0},
                                          {"use_align", Bool, std::int64_t{0}},
                                          {"align_size", Int, std::int64_t{-1}},
                                          {"size_of_dtype", Int, std::int64_t{-1}},
                                          {"concated_shapes", EmptyList},
                                          {"concated_ranks", EmptyList}}) {
      editor_.setAttribute(op, attribute);
    }
    return buffer;
  }

  VarId allReduce(VarId buffer, const Numbers& total) {
    const VarId sum = temporary({type_, total});
    const OpId op = add(takesMean_ ? "pd_op.all_reduce_" : after_.type, {buffer}, {sum});
    if (takesMean_) {
      for (const std::string_view name : {"ring_id", "reduce_type"})
        editor_.setAttribute(op, {name, AttributeType::Int, std::int64_t{0}});
    } else {
      for (const Attribute& attribute : after_.attributes) editor_.setAttribute(op, attribute);
    }
    return sum;
  }

  std::vector<VarId> cut(VarId buffer, const Numbers& sizes) {
    std::vector<VarId> parts;
    for (const std::int64_t size : sizes) parts.push_back(temporary({type_, {size}}));
    const VarId list = temporary({.members = parts});
    const VarId sections = insertSizes(editor_, end_, sizes);
    add("pd_op.split", {buffer, sections, insertFull(editor_, end_, {DataType::Int32, {1}}, 0)},
        {list});
    add("builtin.split", {list}, parts);
    return parts;
  }

  void restore(const FusedMember& member, VarId part) {
    const Program& program = editor_.program;
    const Type& type = program[member.var].type;
    const VarId result =
        takesMean_ ? temporary(declarationLike(type)) : member.ready->writes.front();
    add("pd_op.reshape", {part, insertSizes(editor_, end_, type.dims)}, {result});
    if (!takesMean_) editor_.remove(member.ready->id);
    if (!takesMean_ && !member.ready->is(Trait::InPlace)) return;
    for (const Use& use : facts_.get<DefUse>().readers(member.var)) {
      if (program.enclosingOp(use.op, after_.block) > member.ready->id)
        editor_.setInput(use.op, {std::string(program[use.op].inputs[use.slot].name), {result}});
    }
  }

  Facts& facts_;
  Editor& editor_;
  const Op& after_;
  OpId end_;
  bool takesMean_;
  DataType type_ = DataType::Unknown;
};

}  // namespace

std::string writePirBuffer(Facts& facts, Editor& editor, std::span<const FusedMember> members,
                           bool takesMean) {
  return PirBuffer(facts, editor, *members.back().ready, takesMean).write(members);
}

}  // namespace proglint
