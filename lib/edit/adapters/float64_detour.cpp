#include <string>
#include <utility>

#include "edit/adapters/rewrite.h"
#include "targets/pitfalls/pitfalls.h"

namespace proglint::rewrites {
namespace {

bool isWidened(const Type& type) {
  return type.kind == VarKind::DenseTensor && type.dataType == DataType::Float32;
}

VarId wideTemporary(Editor& editor, const Op& op, VarId like) {
  const auto dims = editor.program[like].type.dims;
  return editor.createTemporary(op.block, {DataType::Float64, {dims.begin(), dims.end()}});
}

void setCastType(Editor& editor, OpId cast, DataType type) {
  editor.setAttribute(cast, {"dtype", AttributeType::DataType, dataTypeName(type)});
}

NewOp castOf(VarId from, VarId to) { return {"pd_op.cast", {{"x", {from}}}, {{"out", {to}}}}; }

void widen(Editor& editor, const Op& op) {
  NewOp wide{.type = std::string(op.type)};
  for (const Slot& slot : op.inputs) {
    VarId value = slot.vars.empty() ? VarId() : slot.vars.front();
    // A resize reads its factors as float32, whatever it resizes.
    if (isWidened(editor.program[value].type) && slot.name != "scale_tensor") {
      const VarId narrow = std::exchange(value, wideTemporary(editor, op, value));
      setCastType(editor, editor.insertBefore(op.id, castOf(narrow, value)), DataType::Float64);
    }
    wide.inputs.push_back({std::string(slot.name), {value}});
  }
  for (const Slot& slot : op.outputs) {
    VarId value = slot.vars.empty() ? VarId() : slot.vars.front();
    if (isWidened(editor.program[value].type)) {
      const VarId narrow = std::exchange(value, wideTemporary(editor, op, value));
      setCastType(editor, editor.insertAfter(op.id, castOf(value, narrow)), DataType::Float32);
    }
    wide.outputs.push_back({std::string(slot.name), {value}});
  }
  const OpId id = editor.replace(op.id, std::move(wide));
  for (const Attribute& attribute : op.attributes) editor.setAttribute(id, attribute);
}

}  // namespace

/// oneDNN has no kernels for float64, so an op that is given that type runs its ordinary kernel, on
/// a copy of its operands. The results differ by float32's rounding alone.
void float64Detour(const RewriteRound& round) {
  for (const Pitfall& pitfall : findPitfalls(round.target, round.facts)) {
    if (pitfall.rewrite != "float64") continue;
    for (const auto& chain : pitfall.chains) {
      const Op& op = *chain.front().op;
      if (round.editor.isRemoved(op.id) || !isWidened(round.facts.program[op.reads.front()].type) ||
          !round.target.profile.says("cpu", op.type, "f64")) {
        continue;
      }
      widen(round.editor, op);
      round.record(op, "runs in float64, which keeps it from oneDNN");
    }
  }
}

}  // namespace proglint::rewrites
