#include <algorithm>
#include <utility>

#include "edit/convert/converter.h"
#include "support/contains.h"

// NOLINTBEGIN(misc-no-recursion): the loader has limited the depth.
namespace proglint {

Refs Converter::convertRegion(const Op& op, std::size_t region, std::size_t yields) {
  if (region >= op.subBlocks.size()) throw NoEquivalent{"lacks a region"};
  Refs yielded = convertBlock(program_[op.subBlocks[region]]);
  draft_.origin = op.id;
  if (yielded.size() != yields) throw NoEquivalent{"yields too few or too many values"};
  return yielded;
}

/// The first input and output are left for Draft::listOuterVariables.
void Converter::addBlockOp(const Op& origin, DraftOp op, std::string_view scopes) {
  op.subBlock = draft_.block;
  draft_.leaveBlock();
  draft_.origin = origin.id;
  op.outputs = {{"Out", {}}, {scopes, {draft_.temporary("scope", {.kind = VarKind::StepScopes})}}};
  const std::int64_t index = op.subBlock.index();
  draft_.add(std::move(op), {{"sub_block", index}});
}

/// As Paddle 2 writes `cond`: a block for each branch, then a choice between their outputs.
void Converter::convertBranch(const Op& op) {
  if (op.reads.empty()) throw NoEquivalent{"has no condition"};
  const Ref holds = single(op.reads.front());
  const Ref fails = draft_.emit("logical_not", {{"X", {holds}}}, {}, draft_[holds].type);
  const Ref mask = draft_.cast(holds, DataType::Int32);
  std::vector<Refs> candidates(op.writes.size());
  for (std::size_t region = 0; region < 2; ++region) {
    if (op.writes.empty() && region >= op.subBlocks.size()) break;
    for (std::size_t i = 0; i < op.writes.size(); ++i) {
      candidates[i].push_back(draft_.temporary("branch", program_[op.writes[i]].type));
    }
    draft_.enterBlock();
    const Refs yielded = convertRegion(op, region, op.writes.size());
    for (std::size_t i = 0; i < yielded.size(); ++i)
      draft_.assign(yielded[i], candidates[i].back());
    addBlockOp(op,
               {.type = "conditional_block",
                .inputs = {{"Input", {}}, {"Cond", {region == 0 ? holds : fails}}},
                .attributes = {{"is_scalar_condition", AttributeType::Bool, 1}}},
               "Scope");
  }
  for (std::size_t i = 0; i < op.writes.size(); ++i) {
    std::ranges::reverse(candidates[i]);
    bindings_[op.writes[i]] = {draft_.emit("select_input", {{"X", candidates[i]}, {"Mask", {mask}}},
                                           {}, program_[op.writes[i]].type)};
  }
}

/// The condition and each loop variable get a variable outside, which the body writes at its end.
void Converter::convertLoop(const Op& op) {
  if (op.subBlocks.size() != 1 || op.reads.size() != op.writes.size() + 1 ||
      program_[op.subBlocks.front()].arguments.size() != op.writes.size()) {
    throw NoEquivalent{"has operands that do not match its results"};
  }
  Refs carried;
  for (std::size_t i = 0; i < op.reads.size(); ++i) {
    const Ref var =
        draft_.temporary("loop", program_[i == 0 ? op.reads[0] : op.writes[i - 1]].type);
    draft_[var].overwritten = true;
    draft_.assign(single(op.reads[i]), var);
    carried.push_back(var);
    if (i == 0) continue;
    bindings_[op.writes[i - 1]] = {var};
    bindings_[program_[op.subBlocks.front()].arguments[i - 1]] = {var};
  }
  draft_.enterBlock();
  Refs yielded = convertRegion(op, 0, carried.size());
  // All are yielded at once, so one that is passed to another must be saved first.
  for (std::size_t i = 0; i < yielded.size(); ++i) {
    if (yielded[i] == carried[i] || !contains(carried, yielded[i])) continue;
    const Ref saved = draft_.temporary("saved", draft_[yielded[i]].type);
    draft_.assign(std::exchange(yielded[i], saved), saved);
  }
  for (std::size_t i = 0; i < yielded.size(); ++i) {
    if (yielded[i] != carried[i]) draft_.assign(yielded[i], carried[i]);
  }
  addBlockOp(op,
             {.type = "while",
              .inputs = {{"X", {}}, {"Condition", {carried.front()}}},
              .attributes = {{"is_test", AttributeType::Bool, 1}}},
             "StepScopes");
}

void Converter::convertCall(const Op& op) {
  const Refs yielded = convertRegion(op, 0, op.writes.size());
  for (std::size_t i = 0; i < yielded.size(); ++i) {
    const Ref copy = draft_.temporary("call", draft_[yielded[i]].type);
    draft_.assign(yielded[i], copy);
    bindings_[op.writes[i]] = {copy};
  }
}

}  // namespace proglint
// NOLINTEND(misc-no-recursion)
