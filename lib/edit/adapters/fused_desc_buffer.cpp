#include <fmt/format.h>

#include <algorithm>
#include <utility>
#include <vector>

#include "edit/adapters/fused_buffers.h"
#include "edit/attribute_values.h"
#include "semantics/roles.h"

namespace proglint {
namespace {

class DescBuffer {
 public:
  DescBuffer(Editor& editor, const Op& after, bool takesMean)
      : editor_(editor),
        program_(editor.program),
        after_(&after),
        latest_(after.id),
        adds_(takesMean) {}

  std::string write(std::span<const FusedMember> members) {
    const Variable& first = program_[members.front().var];
    const std::int64_t typeCode = dataTypeCode(first.type.dataType);
    const std::string name = fmt::format("@FUSEDVAR@@GRAD@{}", first.name);
    const VarId buffer = declare(name, {first.type.dataType, {-1}});
    std::vector<VarId> parts;
    for (const FusedMember& member : members) parts.push_back(member.var);
    if (adds_) parts.push_back(addCounter(name, members, typeCode));
    add("coalesce_tensor", {{"Input", parts}}, {{"Output", parts}, {"FusedOutput", {buffer}}},
        {{"dtype", AttributeType::Int, typeCode},
         {"copy_data", AttributeType::Bool, std::int64_t{1}},
         {"use_align", AttributeType::Bool, std::int64_t{1}}});
    addAllReduce(buffer);
    // The executor orders ops by the names that they use, and nothing else names the buffer.
    for (const VarId part : parts)
      add("depend", {{"X", {part}}, {"Dep", {buffer}}}, {{"Out", {part}}});

    for (const FusedMember& member : members) {
      if (adds_) {
        add("elementwise_div", {{"X", {member.var}}, {"Y", {parts.back()}}},
            {{"Out", {member.var}}}, {{"axis", AttributeType::Int, std::int64_t{-1}}});
      } else {
        editor_.remove(member.ready->id);
      }
    }
    return std::string(editor_.name(buffer));
  }

 private:
  VarId declare(std::string name, const NewVariable& declaration) {
    while (editor_.find(program_.topBlock().id, name)) name += '_';
    return editor_.findOrCreate(program_.topBlock().id, name, declaration);
  }

  OpId add(std::string_view type, std::vector<NewSlot> inputs, std::vector<NewSlot> outputs,
           std::initializer_list<Attribute> attributes = {}) {
    const OpId id =
        editor_.insertAfter(latest_, {std::string(type), std::move(inputs), std::move(outputs)});
    latest_ = id;
    editor_.setAttribute(id, {"op_role", AttributeType::Int, std::int64_t{RoleMask::Backward}});
    for (const Attribute& attribute : attributes) editor_.setAttribute(id, attribute);
    return id;
  }

  /// A member that is 1 on each rank holds their number after the sum, whatever that is.
  VarId addCounter(const std::string& buffer, std::span<const FusedMember> members,
                   std::int64_t typeCode) {
    const bool hasScalar = std::ranges::any_of(
        members, [&](const FusedMember& member) { return program_[member.var].type.dims.empty(); });
    const std::vector<std::int64_t> dims(hasScalar ? 0 : 1, 1);
    const VarId counter =
        declare(buffer + "@RANKS", {program_[members.front().var].type.dataType, dims});
    add("fill_constant", {}, {{"Out", {counter}}},
        {{"shape", AttributeType::Longs, std::span<const std::int64_t>(dims)},
         {"dtype", AttributeType::Int, typeCode},
         {"value", AttributeType::Float, 1.0}});
    return counter;
  }

  void addAllReduce(VarId buffer) {
    if (adds_) {
      add("c_allreduce_sum", {{"X", {buffer}}}, {{"Out", {buffer}}},
          {{"ring_id", AttributeType::Int, std::int64_t{0}},
           {"use_calc_stream", AttributeType::Bool, std::int64_t{1}}});
      return;
    }
    if (std::ranges::count(program_.opTypes, "c_sync_calc_stream") > 0)
      add("c_sync_calc_stream", {{"X", {buffer}}}, {{"Out", {buffer}}});
    const auto slotFor = [&](std::span<const Slot> slots) {
      return NewSlot{std::string(std::ranges::find_if(slots, &Slot::filled)->name), {buffer}};
    };
    const OpId id = add(after_->type, {slotFor(after_->inputs)}, {slotFor(after_->outputs)});
    for (const Attribute& attribute : after_->attributes) {
      if (attribute.name != "op_role_var") editor_.setAttribute(id, attribute);
    }
  }

  Editor& editor_;
  const Program& program_;
  /// The old op that the buffer follows, and the last op so far that was put after it.
  const Op* after_;
  OpId latest_;
  bool adds_;
};

}  // namespace

std::string writeDescBuffer(Editor& editor, std::span<const FusedMember> members, bool takesMean) {
  return DescBuffer(editor, *members.back().ready, takesMean).write(members);
}

}  // namespace proglint
