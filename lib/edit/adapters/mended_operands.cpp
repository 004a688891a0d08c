#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "edit/adapters/rewrite.h"
#include "edit/adapters/spellings.h"
#include "ops/traits.h"
#include "semantics/def_use.h"

namespace proglint::rewrites {
namespace {

void giveScaleAndBias(const RewriteRound& round, const Op& op) {
  const Type& mean = round.facts.program[op.firstInput("mean")].type;
  if (!elementCount(mean.dims)) return;
  for (const auto& [name, value] : {std::pair("scale", 1), std::pair("bias", 0)}) {
    if (op.firstInput(name)) continue;
    round.editor.setInput(op.id,
                          {name, {insertFull(round.editor, op.id, declarationLike(mean), value)}});
  }
  round.record(op, "gets a scale of 1 or a bias of 0, which oneDNN needs");
}

/// Paddle 3 cannot fold the op, runs the kernel of `quantize_linear` for it, and drops it in a pass
/// if it has no statistics. So it is written as what it stands for: x * scale / qmax.
void spellOutDequantize(const RewriteRound& round, const Op& op) {
  const Program& program = round.facts.program;
  const auto isRead = [&](VarId var) { return !round.facts.get<DefUse>().readers(var).empty(); };
  const VarId given = op.firstInput("x");
  const VarId scale = op.firstInput("scale");
  const Type& scales = program[scale].type;
  const auto dims = program[given].type.dims;
  const std::int64_t axis = op.integer("quant_axis").value_or(-1);
  const auto count = elementCount(scales.dims);
  const auto most = op.integer("qmax");
  if (!scale || !count || !most || op.writes.empty() || op.flag("only_observer") ||
      axis >= std::ssize(dims) || (axis < 0 && count != 1) ||
      std::ranges::any_of(op.writes.subspan(1), isRead)) {
    return;
  }
  Editor& editor = round.editor;
  const NewVariable result{scales.dataType, {dims.begin(), dims.end()}};
  VarId x = given;
  if (const DataType stored = program[given].type.dataType; stored != result.dataType) {
    x = editor.createTemporary(op.block, result);
    insertCast(editor, op.id, {given, stored}, {x, result.dataType});
  }
  NewVariable factors{scales.dataType, std::vector<std::int64_t>(dims.size(), 1)};
  if (axis >= 0) factors.dims[axis] = *count;
  const auto apply = [&](const char* type, VarId left, VarId right, VarId out) {
    editor.insertBefore(op.id, {type, {{"x", {left}}, {"y", {right}}}, {{"out", {out}}}});
    return out;
  };
  const VarId sizes = insertSizes(editor, op.id, factors.dims);
  const VarId spread =
      apply("pd_op.reshape", scale, sizes, editor.createTemporary(op.block, factors));
  const VarId product =
      apply("pd_op.multiply", x, spread, editor.createTemporary(op.block, result));
  const VarId range = insertFull(editor, op.id, {result.dataType, {}}, static_cast<double>(*most));
  apply("pd_op.divide", product, range, op.writes.front());
  editor.remove(op.id);
  round.record(op, "is replaced by `multiply` and `divide`");
}

void listCounter(const RewriteRound& round, const Op& increment) {
  const Program& program = round.facts.program;
  const Op& start = program[round.facts.get<DefUse>().soleWriter(increment.reads.front())];
  const Type& type = program[increment.reads.front()].type;
  const auto value = start.real("value");
  if (!value || elementCount(type.dims) != 1 || round.editor.isRemoved(start.id)) return;
  replaceByListedValues(round.editor, start, declarationLike(type), {&*value, 1});
  round.record(start, "is replaced by `assign_value`, which the predictor does not fold");
}

void guardCondition(const RewriteRound& round, const Op& branch) {
  constexpr double kTrue = 1;
  Editor& editor = round.editor;
  const VarId condition = branch.reads.front();
  const VarId truth = insertListedValues(editor, branch.id, {DataType::Bool, {}}, {&kTrue, 1});
  const VarId both =
      editor.createTemporary(branch.block, declarationLike(round.facts.program[condition].type));
  editor.insertBefore(
      branch.id, {"pd_op.logical_and", {{"x", {condition}}, {"y", {truth}}}, {{"out", {both}}}});
  editor.setInput(branch.id, {std::string(branch.inputs.front().name), {both}});
  round.record(branch, "also tests an `assign_value` of true, which the predictor does not fold");
}

}  // namespace

void mendedOperands(const RewriteRound& round) {
  bool dequantizes = false;
  for (const auto& chain : round.pitfallsFor("operands")) {
    const Op& op = *chain.front().op;
    if (op.is(Trait::BatchNorm)) {
      giveScaleAndBias(round, op);
    } else if (op.is(Trait::Dequantizes)) {
      dequantizes = true;
    } else if (op.is(Trait::Branch)) {
      guardCondition(round, op);
    } else {
      listCounter(round, op);
    }
  }
  if (!dequantizes) return;
  for (const Op& op : round.facts.program.ops) {
    if (op.is(Trait::Dequantizes)) spellOutDequantize(round, op);
  }
}

}  // namespace proglint::rewrites
