#include "edit/convert/converter.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "analysis/shapes/shapes.h"
#include "ops/traits.h"
#include "semantics/busy_lists.h"
#include "semantics/def_use.h"
#include "support/contains.h"

namespace proglint {
namespace {

std::span<const Type> tensorsOf(const Type& type) {
  return type.kind == VarKind::Vector ? type.members() : std::span(&type, 1);
}

/// Paddle runs these arrays' blocks again in the scope that they left, which still has the
/// elements.
bool isInBranchOfLoop(const Program& program, const Op& op) {
  bool inBranch = false;
  for (OpId owner = program[op.block].owner; owner; owner = program[program[owner].block].owner) {
    if (inBranch && program[owner].is(Trait::Loop)) return true;
    inBranch = inBranch || program[owner].is(Trait::Branch);
  }
  return false;
}

/// Paddle 3 does not show the outermost block what an inner loop writes over one of its tensors.
bool isTwoLoopsOut(const Program& program, const Op& op, VarId var) {
  if (!var || program[var].type.kind != VarKind::DenseTensor) return false;
  int loops = 0;
  for (BlockId block = op.block; block != program[var].block && program[block].owner;) {
    const Op& owner = program[program[block].owner];
    loops += owner.is(Trait::Loop) ? 1 : 0;
    block = owner.block;
  }
  return loops > 1;
}

}  // namespace

Conversion convertToDesc(Facts& facts, const Release& release) {
  return Converter(facts, release).run();
}

Converter::Converter(Facts& facts, const Release& release)
    : facts_(facts),
      program_(facts.program),
      liveness_(facts.get<Liveness>()),
      overwrites_(facts.get<Overwrites>()),
      recipes_(
          perOpType(program_,
                    [](const Op& op) {
                      if (!op.type.starts_with("pd_op.")) return Recipe();
                      return Recipe{counterpartOf(plainName(op)), findDescAdapter(plainName(op))};
                    })),
      draft_(release),
      bindings_(program_.variables.size()) {
  for (const Variable& var : program_.variables) {
    if (!var.label.empty()) draft_.reserve(var.label);
  }
}

Conversion Converter::run() && {
  refuseBusyLists();
  if (refused_.empty()) convertBlock(program_.topBlock());
  if (!refused_.empty()) return {.refused = std::move(refused_)};
  addFeedsAndFetches();
  draft_.sweep();
  draft_.listOuterVariables();
  Conversion done{.bytes = encodeDraft(draft_, program_)};
  for (const DraftBlock& block : draft_.blocks) {
    for (const DraftOp& op : block.ops) done.origins.push_back(op.origin);
  }
  return done;
}

void Converter::refuseBusyLists() {
  constexpr std::size_t kMostRepeatedMembers = 100'000;
  for (const auto& [list, readers] : facts_.get<BusyLists>().all()) {
    const std::size_t members = program_[list].type.memberCount;
    const auto runs = [&](const Use& use) {
      return !program_[use.op].is(Trait::NoInstruction) && liveness_.isLive(use.op);
    };
    const auto count = std::ranges::count_if(facts_.get<DefUse>().readers(list), runs);
    if (members * count <= kMostRepeatedMembers) continue;
    refused_.push_back(
        {readers.first, fmt::format("is one of {} ops that read a list of {} tensors, and a "
                                    "ProgramDesc would have to name them all for each op",
                                    count, members)});
  }
}

Ref Converter::single(VarId var) const {
  if (bindings_[var].size() != 1 || program_[var].type.kind == VarKind::Vector) {
    throw NoEquivalent{"passes on a list of tensors, or a value that is not there"};
  }
  return bindings_[var].front();
}

// NOLINTBEGIN(misc-no-recursion): the loader has limited the depth.
Refs Converter::convertBlock(const Block& block) {
  Refs yielded;
  for (const Op& op : block.ops) {
    if (op.is(Trait::Yield)) {
      for (const VarId var : op.reads) yielded.push_back(single(var));
    } else if (liveness_.isLive(op.id) || op.is(Trait::Feed, Trait::Parameter)) {
      convertOrRefuse(op);
    }
  }
  return yielded;
}

void Converter::convertOrRefuse(const Op& op) {
  const BlockId block = draft_.block;
  draft_.origin = op.id;
  try {
    convertOp(op);
  } catch (NoEquivalent& refusal) {
    refused_.push_back({op.id, std::move(refusal.reason)});
    // Stand-ins for its results let the later ops be judged on their own.
    draft_.block = block;
    for (const VarId var : op.writes) {
      bindings_[var].clear();
      for (const Type& type : tensorsOf(program_[var].type)) {
        bindings_[var].push_back(draft_.temporary("refused", type));
      }
    }
  }
  for (const VarId var : op.writes) {
    if (!overwrites_.areSeen(var)) continue;
    for (const Ref bound : bindings_[var]) {
      draft_[bound].overwritten = true;
      draft_[bound].nonNegative = false;
      draft_[bound].constant = {};
      draft_[bound].elements.clear();
    }
  }
}

void Converter::convertOp(const Op& op) {
  if (op.is(Trait::MakesList)) {
    for (const VarId var : op.reads) {
      if (!op.writes.empty()) bindings_[op.writes.front()].push_back(single(var));
    }
  } else if (op.is(Trait::SplitsList, Trait::TakesMember) && !op.reads.empty()) {
    const Refs& members = bindings_[op.reads.front()];
    auto position = static_cast<std::size_t>(op.integer("index").value_or(0));
    for (const VarId var : op.writes) {
      if (position >= members.size()) throw NoEquivalent{"takes a member that the list lacks"};
      bindings_[var] = {members[position++]};
    }
  } else if (op.is(Trait::Feed, Trait::Parameter)) {
    requireSupportedTypes(op);
    convertSource(op);
  } else if (op.is(Trait::Fetch, Trait::HandsOn, Trait::SetsParameter)) {
    convertSink(op);
  } else if (op.is(Trait::Branch)) {
    convertBranch(op);
  } else if (op.is(Trait::Loop)) {
    convertLoop(op);
  } else if (op.is(Trait::CallsBlock)) {
    convertCall(op);
  } else {
    convertComputation(op);
  }
}
// NOLINTEND(misc-no-recursion)

void Converter::requireSupportedTypes(const Op& op) const {
  for (const VarId var : op.writes) {
    if (facts_.get<DefUse>().readers(var).empty()) continue;
    for (const Type& type : tensorsOf(program_[var].type)) {
      if (type.kind != VarKind::DenseTensor && type.kind != VarKind::TensorArray) {
        throw NoEquivalent{fmt::format("gives a value of kind {}", varKindName(type.kind))};
      }
      if (type.kind == VarKind::DenseTensor && type.dataType == DataType::Unknown) {
        throw NoEquivalent{"gives a tensor of an unknown data type"};
      }
    }
  }
}

void Converter::requireSameArithmetic(const Op& op) const {
  if (draft_.forms.release.majorVersion() >= 3 || op.writes.empty()) return;
  const DataType type = program_[op.writes.front()].type.dataType;
  if (isFloatingPoint(type) && elementBytes(type) < 4 &&
      !to_desc::isExactInAnyType(plainName(op))) {
    throw NoEquivalent{
        fmt::format("computes {}, which Paddle 2 rounds in another way", dataTypeName(type))};
  }
}

/// Paddle 3 gave most kernels their rules for tensors with no elements.
bool Converter::convertOnEmpty(const Op& op) {
  const auto isEmpty = [&](Ref var) { return draft_[var].empty; };
  if (std::ranges::none_of(
          op.reads, [&](VarId var) { return std::ranges::any_of(bindings_[var], isEmpty); })) {
    return false;
  }
  for (const VarId var : op.writes) {
    // Paddle declares some results with another type than they have, such as that of `all`.
    const DataType computed = facts_.get<Shapes>().of(var).dataType;
    for (Type type : tensorsOf(program_[var].type)) {
      if (computed != DataType::Unknown) type.dataType = computed;
      if (!isPure(op) || !contains(type.dims, 0) || std::ranges::min(type.dims) < 0) {
        throw NoEquivalent{"reads a tensor with no elements, which the releases treat differently"};
      }
      bindings_[var].push_back(to_desc::fill(draft_, type, {.value = 0}));
      draft_[bindings_[var].back()].empty = true;
    }
  }
  return true;
}

void Converter::convertComputation(const Op& op) {
  const auto& [counterpart, adapter] = recipes_[op.typeIndex];
  const std::string_view release = draft_.forms.release.name;
  if (adapter == nullptr && draft_.forms.find(counterpart.type) == nullptr) {
    throw NoEquivalent{fmt::format("has no counterpart in Paddle {}", release)};
  }
  if (!counterpart.proven) {
    throw NoEquivalent{fmt::format("is not known to compute the same as `{}` of Paddle {}",
                                   counterpart.type, release)};
  }
  requireSupportedTypes(op);
  requireSameArithmetic(op);
  if (convertOnEmpty(op)) return;
  if (op.is(Trait::MakesArray) && isInBranchOfLoop(program_, op)) {
    throw NoEquivalent{"is in a branch inside a loop, where a ProgramDesc keeps the old elements"};
  }
  if (overwrites_.leaks(op)) {
    throw NoEquivalent{"overwrites a value whose memory a branch or loop shares with another"};
  }
  if (isTwoLoopsOut(program_, op, overwrites_.operandOf(op))) {
    throw NoEquivalent{
        "overwrites a value from outside two loops, which the releases treat differently"};
  }
  OpConversion conversion(program_, op, counterpart, draft_, bindings_);
  adapter != nullptr ? adapter(conversion) : conversion.translate();
  conversion.finish();
  to_desc::noteSigns(conversion);
  for (const Slot& result : op.outputs) {
    const VarId var = result.vars.front();
    if (bindings_[var].empty() && !facts_.get<DefUse>().readers(var).empty()) {
      throw NoEquivalent{fmt::format("has a result `{}` with no counterpart", result.name)};
    }
  }
  if (const VarId operand = overwrites_.operandOf(op)) keepOverwrite(op, operand);
}

void Converter::keepOverwrite(const Op& op, VarId operand) {
  const VarId result = op.writes.front();
  if (!overwrites_.areSeen(operand) || single(result) == single(operand)) return;
  const Type& before = program_[operand].type;
  const Type& after = program_[result].type;
  if (op.is(Trait::Reshapes) || before.dataType != after.dataType ||
      !std::ranges::equal(before.dims, after.dims)) {
    throw NoEquivalent{"changes the shape or type of a value that is read again"};
  }
  draft_.assign(single(result), single(operand));
  bindings_[result] = bindings_[operand];
}

}  // namespace proglint
