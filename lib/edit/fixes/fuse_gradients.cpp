#include "edit/fixes/fuse_gradients.h"

#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <set>
#include <tuple>

#include "analysis/parallel/separation.h"
#include "edit/attribute_values.h"
#include "ops/collectives.h"
#include "ops/fusion_ops.h"
#include "ops/traits.h"
#include "semantics/def_use.h"
#include "semantics/format_rules.h"
#include "semantics/roles.h"
#include "semantics/storage.h"

namespace proglint {
namespace {

/// A gradient, and the ops of the top block between which it can be reduced.
struct FusedMember {
  VarId var;
  /// Its own all-reduce, or else the op that completes it.
  const Op* ready = nullptr;
  /// The position of the next op that names it.
  std::uint32_t neededAt = 0;
};

class GradientFuser {
 public:
  GradientFuser(const FixRound& round, bool addsCollectives)
      : round_(round),
        editor_(round.editor),
        program_(round.facts.program),
        uses_(round.facts.get<DefUse>()),
        adds_(addsCollectives) {}

  /// Nothing if it cannot be in a buffer.
  [[nodiscard]] std::optional<FusedMember> memberFor(const parallel::Gradient& gradient) const {
    const Variable& var = program_[gradient.var];
    if (byteSize(var.type).value_or(0) == 0 || !var.type.hasShape ||
        round_.facts.get<Storage>().memory(var.id) != var.id) {
      return std::nullopt;
    }
    const Op* ready = adds_ ? &program_[gradient.op] : ownAllReduce(var.id);
    if (ready == nullptr) return std::nullopt;
    FusedMember member{var.id, ready, static_cast<std::uint32_t>(program_.topBlock().ops.size())};
    for (const auto uses : {uses_.readers(var.id), uses_.writers(var.id)}) {
      for (const Use& use : uses) {
        const OpId outer = program_.enclosingOp(use.op, program_.topBlock().id);
        if (outer && outer > ready->id)
          member.neededAt = std::min(member.neededAt, program_[outer].index);
      }
    }
    return member;
  }

  /// A buffer ends where one of its gradients is needed, and holds those of one ring.
  void fuseGroup(std::vector<FusedMember> members) {
    const auto ringOf = [](const FusedMember& member) {
      return std::tuple(member.ready->integer("ring_id"), member.ready->flag("use_calc_stream"));
    };
    std::ranges::stable_sort(members, {}, [&](const FusedMember& member) {
      return std::tuple(ringOf(member), member.ready->index);
    });
    for (auto first = members.begin(); first != members.end();) {
      auto end = first + 1;
      for (std::uint32_t limit = first->neededAt;
           end != members.end() && end->ready->index < limit && ringOf(*end) == ringOf(*first);
           ++end) {
        limit = std::min(limit, end->neededAt);
      }
      if (adds_ || end - first > 1) writeBuffer({first, end});
      first = end;
    }
  }

  /// Last, since new ops are placed by the old.
  void removeReplaced() {
    for (const OpId op : replaced_) editor_.remove(op);
  }

 private:
  [[nodiscard]] const Op* ownAllReduce(VarId var) const {
    const Op* found = nullptr;
    for (const Use& use : uses_.writers(var)) {
      const Op& op = program_[use.op];
      const auto collective = collectiveOf(op);
      if (!collective || !collective->waits()) continue;
      const bool sumsInPlace = collective->kind == Exchange::AllReduce &&
                               collective->reduction == Reduction::Sum && op.reads.size() == 1 &&
                               op.writes.size() == 1 && op.reads.front() == var;
      if (found != nullptr || !sumsInPlace || op.block != program_.topBlock().id) return nullptr;
      found = &op;
    }
    return found;
  }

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
    add(fusion_ops::kFill, {}, {{"Out", {counter}}},
        {{"shape", AttributeType::Longs, std::span<const std::int64_t>(dims)},
         {"dtype", AttributeType::Int, typeCode},
         {"value", AttributeType::Float, 1.0}});
    return counter;
  }

  void addAllReduce(VarId buffer) {
    if (adds_) {
      add(fusion_ops::kAllReduceSum, {{"X", {buffer}}}, {{"Out", {buffer}}},
          {{"ring_id", AttributeType::Int, std::int64_t{0}},
           {"use_calc_stream", AttributeType::Bool, std::int64_t{1}}});
      return;
    }
    if (std::ranges::count(program_.opTypes, fusion_ops::kSyncComputation) > 0)
      add(fusion_ops::kSyncComputation, {{"X", {buffer}}}, {{"Out", {buffer}}});
    const auto slotFor = [&](std::span<const Slot> slots) {
      return NewSlot{std::string(std::ranges::find_if(slots, &Slot::filled)->name), {buffer}};
    };
    const OpId id = add(after_->type, {slotFor(after_->inputs)}, {slotFor(after_->outputs)});
    for (const Attribute& attribute : after_->attributes) {
      if (attribute.name != "op_role_var") editor_.setAttribute(id, attribute);
    }
  }

  void writeBuffer(std::span<const FusedMember> members) {
    after_ = members.back().ready;
    latest_ = after_->id;
    const Variable& first = program_[members.front().var];
    const std::int64_t typeCode = dataTypeCode(first.type.dataType);
    const std::string name = fmt::format("@FUSEDVAR@@GRAD@{}", first.name);
    const VarId buffer = declare(name, {first.type.dataType, {-1}});
    std::vector<VarId> parts;
    for (const FusedMember& member : members) parts.push_back(member.var);
    if (adds_) parts.push_back(addCounter(name, members, typeCode));
    add(fusion_ops::kCoalesce, {{"Input", parts}}, {{"Output", parts}, {"FusedOutput", {buffer}}},
        {{"dtype", AttributeType::Int, typeCode},
         {"copy_data", AttributeType::Bool, std::int64_t{1}},
         {"use_align", AttributeType::Bool, std::int64_t{1}}});
    addAllReduce(buffer);
    // The executor orders ops by the names that they use, and nothing else names the buffer.
    for (const VarId part : parts)
      add(fusion_ops::kDepend, {{"X", {part}}, {"Dep", {buffer}}}, {{"Out", {part}}});
    for (const FusedMember& member : members) {
      if (adds_) {
        add(fusion_ops::kDivide, {{"X", {member.var}}, {"Y", {parts.back()}}},
            {{"Out", {member.var}}}, {{"axis", AttributeType::Int, std::int64_t{-1}}});
      } else {
        replaced_.push_back(member.ready->id);
      }
      round_.changes.push_back({.kind = FixKind::FusedGradient,
                                .place = round_.origins[member.ready->id.index()],
                                .opType = std::string(member.ready->type),
                                .variable = std::string(program_[member.var].name),
                                .newName = std::string(editor_.name(buffer))});
    }
  }

  const FixRound& round_;
  Editor& editor_;
  const Program& program_;
  const DefUse& uses_;
  bool adds_;
  /// The old op that the buffer follows, and the last op so far that was put after it.
  const Op* after_ = nullptr;
  OpId latest_;
  std::vector<OpId> replaced_;
};

}  // namespace

std::string fuseGradients(const FixRound& round, parallel::FusionSizes sizes) {
  const Program& program = round.facts.program;
  if (!formatRules(program).listsGradients) return "only a ProgramDesc's can be";
  const auto& gradients = round.facts.get<parallel::Gradients>();
  if (gradients.dense.empty()) return "no backward op of block 0 lists a dense one in op_role_var";
  const bool adds =
      std::ranges::none_of(round.facts.get<parallel::Separation>().ties,
                           [](auto tie) { return tie.kind == parallel::Tie::Kind::Communication; });
  if (adds && !gradients.sparse.empty())
    return fmt::format("that of `{}` is sparse", gradients.sparse.front().parameter);
  GradientFuser fuser(round, adds);
  std::vector<std::vector<FusedMember>> groups;
  std::set<VarId> seen;
  for (const auto& group : parallel::planFusion(program, gradients.dense, sizes).groups) {
    groups.emplace_back();
    for (const parallel::Gradient& gradient : group.members) {
      const auto member = fuser.memberFor(gradient);
      const bool isNew = seen.insert(gradient.var).second;
      // Reducing only some would let the replicas drift apart.
      if (adds && (!member || !isNew))
        return fmt::format("that of `{}` has no fixed size, or no one place", gradient.parameter);
      if (member && isNew) groups.back().push_back(*member);
    }
  }
  for (auto& members : groups) fuser.fuseGroup(std::move(members));
  fuser.removeReplaced();
  return round.editor.edited() ? "" : "no two of a group have all-reduces of their own to join";
}

}  // namespace proglint
