#include <fmt/format.h>

#include <string>
#include <utility>

#include "edit/adapters/rewrite.h"
#include "edit/adapters/spellings.h"
#include "edit/adapters/to_desc/adapters.h"
#include "ops/counterpart.h"
#include "ops/traits.h"
#include "semantics/def_use.h"
#include "support/contains.h"
#include "targets/kernels.h"

namespace proglint::rewrites {
namespace {

/// Runs an op on copies of its operands in a wider data type, and casts its results back.
class Widening {
 public:
  Widening(const RewriteRound& round, const Op& op, DataType narrow, DataType wide)
      : round_(round), editor_(round.editor), op_(op), narrow_(narrow), wide_(wide) {}

  void apply(std::string_view why) {
    NewOp made{.type = std::string(op_.type)};
    for (const Slot& slot : op_.inputs) {
      if (slot.fromAttribute) continue;
      made.inputs.push_back({std::string(slot.name), {slot.vars.begin(), slot.vars.end()}});
      if (keepsItsType(slot)) continue;
      for (VarId& var : made.inputs.back().vars) {
        if (!isNarrow(var)) continue;
        const VarId given = std::exchange(var, wideTemporary(var));
        insertCast(editor_, op_.id, {given, narrow_}, {var, wide_});
      }
    }
    std::vector<std::pair<VarId, VarId>> results;
    const bool tests = isOneOf(pirNameOf(plainName(op_)), {"isfinite", "isinf", "isnan"});
    for (const Slot& slot : op_.outputs) {
      made.outputs.push_back({std::string(slot.name), {slot.vars.begin(), slot.vars.end()}});
      for (VarId& var : made.outputs.back().vars) {
        if (!isNarrow(var) || tests) continue;
        const VarId wanted = std::exchange(var, wideTemporary(var));
        // A result such as XShape holds no data that could be cast.
        if (op_.writes.size() == 1 || !round_.facts.get<DefUse>().readers(wanted).empty())
          results.emplace_back(var, wanted);
      }
    }
    const OpId id = editor_.insertBefore(op_.id, std::move(made));
    for (const Attribute& attribute : op_.attributes) editor_.setAttribute(id, attribute);
    for (const auto& [computed, wanted] : results)
      insertCast(editor_, op_.id, {outOfOneDnn(computed, wanted), wide_}, {wanted, narrow_});
    editor_.remove(op_.id);
    round_.record(op_, fmt::format("runs in {}, {}", dataTypeName(wide_), why));
  }

 private:
  [[nodiscard]] bool isNarrow(VarId var) const {
    const Type& type = editor_.program[var].type;
    return type.kind == VarKind::DenseTensor && type.dataType == narrow_;
  }

  /// A resize reads its factors as float32, whatever it resizes.
  [[nodiscard]] bool keepsItsType(const Slot& slot) const {
    return isOneOf(slot.name, {"scale_tensor", "Condition", "condition", "Mask", "mask"}) ||
           (slot.name == "Scale" && hasSubstring(op_.name, "_interp"));
  }

  /// With AVX-512, oneDNN cannot cast the result of its own `conv2d_transpose` to bfloat16. It can
  /// cast a copy.
  VarId outOfOneDnn(VarId computed, VarId like) {
    if (narrow_ != DataType::BFloat16 || round_.target.plain) return computed;
    const VarId copy = wideTemporary(like);
    insertAssign(editor_, op_.id, computed, copy);
    return copy;
  }

  VarId wideTemporary(VarId like) {
    NewVariable declaration = declarationLike(editor_.program[like].type);
    declaration.dataType = wide_;
    return editor_.createTemporary(op_.block, declaration);
  }

  const RewriteRound& round_;
  Editor& editor_;
  const Op& op_;
  DataType narrow_;
  DataType wide_;
};

/// That of the tensor that an op works on, which is not its mask or index.
DataType mainTypeOf(const Program& program, const Op& op) {
  for (const Slot& slot : op.inputs) {
    if (isOneOf(slot.name, {"X", "x", "Input", "input"}) && slot.filled())
      return program[slot.vars.front()].type.dataType;
  }
  return op.reads.empty() ? DataType::Unknown : program[op.reads.front()].type.dataType;
}

bool isHalf(DataType type) { return type == DataType::Float16 || type == DataType::BFloat16; }

bool mayWiden(const RewriteRound& round, const Op& op, DataType wide) {
  // An op in place would change the copy, so nothing may read its operand again.
  const bool overwrites = op.is(Trait::InPlace) && !op.reads.empty() &&
                          round.facts.get<DefUse>().readers(op.reads.front()).size() > 1;
  return !round.editor.isRemoved(op.id) && !overwrites && hasKernel(round.target, op, wide);
}

}  // namespace

/// An op that only picks among its elements gives the same in any type that holds them.
void missingKernels(const RewriteRound& round) {
  const Program& program = round.facts.program;
  if (!knowsKernels(round.target)) return;
  for (const Op& op : program.ops) {
    const DataType type = mainTypeOf(program, op);
    if (type == DataType::Unknown || elementBytes(type) > 2 || hasKernel(round.target, op, type) ||
        !to_desc::isExactInAnyType(pirNameOf(plainName(op)))) {
      continue;
    }
    // Integers of 16 bits fit into a float32 too, and it has the most kernels.
    if ((isHalf(type) || !isFloatingPoint(type)) && mayWiden(round, op, DataType::Float32))
      Widening(round, op, type, DataType::Float32).apply("which the target has a kernel for");
  }
}

/// oneDNN has no kernels for float64, so an op that is given that type runs its ordinary kernel.
/// An op that fails on halves runs in float32. The results differ by rounding alone.
void typeDetour(const RewriteRound& round) {
  for (const DataType wide : {DataType::Float32, DataType::Float64}) {
    for (const auto& chain : round.pitfallsFor(dataTypeName(wide))) {
      const Op& op = *chain.front().op;
      const DataType type = mainTypeOf(round.facts.program, op);
      const bool leavesOneDnn = wide == DataType::Float64;
      if ((isHalf(type) || (leavesOneDnn && type == DataType::Float32)) &&
          mayWiden(round, op, wide)) {
        Widening(round, op, type, wide)
            .apply(leavesOneDnn ? "so that oneDNN does not run it"
                                : "which the target has a kernel for");
      }
    }
  }
}

}  // namespace proglint::rewrites
