#include "edit/fixes/fuse_gradients.h"

#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <set>
#include <tuple>

#include "analysis/parallel/separation.h"
#include "edit/adapters/fused_buffers.h"
#include "ops/collectives.h"
#include "ops/traits.h"
#include "semantics/def_use.h"
#include "semantics/format_rules.h"
#include "semantics/storage.h"

namespace proglint {
namespace {

bool isSum(const Op& op) {
  const auto collective = collectiveOf(op);
  return collective && collective->kind == Exchange::AllReduce &&
         collective->reduction == Reduction::Sum && op.reads.size() == 1 && op.writes.size() == 1;
}

class GradientFuser {
 public:
  GradientFuser(const FixRound& round, bool addsCollectives)
      : round_(round),
        program_(round.facts.program),
        uses_(round.facts.get<DefUse>()),
        storage_(round.facts.get<Storage>()),
        adds_(addsCollectives) {}

  /// Nothing if it cannot be in a buffer.
  [[nodiscard]] std::optional<FusedMember> memberFor(const parallel::Gradient& gradient) const {
    FusedMember member = isListed() ? listedMember(gradient) : tracedMember(gradient.var);
    const Variable& var = program_[member.var];
    if (member.ready == nullptr || member.ready->block != program_.topBlock().id ||
        byteSize(var.type).value_or(0) == 0 || !var.type.hasShape ||
        var.type.distribution != nullptr) {
      return std::nullopt;
    }
    member.neededAt = static_cast<std::uint32_t>(program_.topBlock().ops.size());
    const VarId sum = adds_ ? var.id : member.ready->writes.front();
    for (const auto uses : {uses_.readers(var.id), uses_.writers(var.id), uses_.readers(sum)}) {
      for (const Use& use : uses) {
        const OpId outer = program_.enclosingOp(use.op, program_.topBlock().id);
        if (outer && outer > member.ready->id)
          member.neededAt = std::min(member.neededAt, program_[outer].index);
      }
    }
    return member;
  }

  /// A buffer ends where one of its gradients is needed, and holds those of one ring and type.
  void fuseGroup(std::vector<FusedMember> members) {
    const auto ringOf = [&](const FusedMember& member) {
      return std::tuple(member.ready->integer("ring_id"), member.ready->flag("use_calc_stream"),
                        program_[member.var].type.dataType);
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

 private:
  [[nodiscard]] bool isListed() const { return formatRules(program_).listsGradients; }

  [[nodiscard]] FusedMember listedMember(const parallel::Gradient& gradient) const {
    const VarId var = gradient.var;
    if (storage_.memory(var) != var) return {};
    if (adds_) return {var, &program_[gradient.op]};
    const Op* found = nullptr;
    for (const Use& use : uses_.writers(var)) {
      const Op& op = program_[use.op];
      const auto collective = collectiveOf(op);
      if (!collective || !collective->waits()) continue;
      if (found != nullptr || !isSum(op) || op.reads.front() != var) return {};
      found = &op;
    }
    return {var, found};
  }

  /// Only the optimizer op names the gradient, so this goes back from there, through the few ops
  /// that scale, cast or clip it.
  [[nodiscard]] FusedMember tracedMember(VarId var) const {
    constexpr int kMostSteps = 8;
    for (int step = 0; step < kMostSteps && uses_.soleWriter(var); ++step) {
      const Op& writer = program_[uses_.soleWriter(var)];
      if (adds_) {
        const bool isWhole = writer.is(Trait::Gradient, Trait::MayMakeGradient);
        return {var, isWhole ? &writer : nullptr};
      }
      const auto readers = uses_.readers(var);
      const auto inPlace = std::ranges::find_if(readers, [&](const Use& use) {
        return program_[use.op].is(Trait::InPlace) && isSum(program_[use.op]);
      });
      const Op& sum = inPlace == readers.end() ? writer : program_[inPlace->op];
      if (isSum(sum)) return {sum.reads.front(), mayBeViewed(sum) ? nullptr : &sum};
      if (writer.reads.empty() || writer.is(Trait::Gradient)) break;
      var = writer.reads.front();
    }
    return {};
  }

  /// Another view of the operand would miss a sum that is no longer made in place.
  [[nodiscard]] bool mayBeViewed(const Op& sum) const {
    const VarId var = sum.reads.front();
    return sum.is(Trait::InPlace) &&
           (storage_.memory(var) != var || uses_.readers(var).front().op != sum.id);
  }

  void writeBuffer(std::span<const FusedMember> members) {
    const std::string buffer = isListed()
                                   ? writeDescBuffer(round_.editor, members, adds_)
                                   : writePirBuffer(round_.facts, round_.editor, members, adds_);
    for (const FusedMember& member : members) {
      round_.changes.push_back({.kind = FixKind::FusedGradient,
                                .place = round_.origins[member.ready->id.index()],
                                .opType = std::string(member.ready->type),
                                .variable = std::string(program_[member.var].name),
                                .newName = buffer});
    }
  }

  const FixRound& round_;
  const Program& program_;
  const DefUse& uses_;
  const Storage& storage_;
  bool adds_;
};

}  // namespace

std::string fuseGradients(const FixRound& round, parallel::FusionSizes sizes) {
  const Program& program = round.facts.program;
  const auto& gradients = round.facts.get<parallel::Gradients>();
  if (gradients.dense.empty()) {
    return formatRules(program).listsGradients
               ? "no backward op of block 0 lists a dense gradient in op_role_var"
               : "no optimizer op takes a dense gradient";
  }
  if (program[gradients.dense.front().var].type.distribution != nullptr)
    return "they are distributed tensors, whose ops only Paddle can place on the mesh";
  const bool adds =
      std::ranges::none_of(round.facts.get<parallel::Separation>().ties,
                           [](auto tie) { return tie.kind == parallel::Tie::Kind::Communication; });
  if (adds && !gradients.sparse.empty())
    return fmt::format("the gradient of `{}` is sparse", gradients.sparse.front().parameter);
  GradientFuser fuser(round, adds);
  std::vector<std::vector<FusedMember>> groups;
  std::set<VarId> seen;
  for (const auto& group : parallel::planFusion(program, gradients.dense, sizes).groups) {
    groups.emplace_back();
    for (const parallel::Gradient& gradient : group.members) {
      const auto member = fuser.memberFor(gradient);
      const bool isNew = seen.insert(member ? member->var : gradient.var).second;
      // Reducing only some would let the replicas drift apart.
      if (adds && (!member || !isNew))
        return fmt::format("the gradient of `{}` has no fixed size, or no single op completes it",
                           gradient.parameter);
      if (member && isNew) groups.back().push_back(*member);
    }
  }
  for (auto& members : groups) fuser.fuseGroup(std::move(members));
  return round.editor.edited() ? "" : "no group has two gradients with separate all-reduces";
}

}  // namespace proglint
