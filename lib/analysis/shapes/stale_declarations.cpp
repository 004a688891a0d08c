#include "analysis/shapes/stale_declarations.h"

#include <algorithm>

#include "analysis/shapes/functions/families.h"
#include "ops/traits.h"
#include "semantics/def_use.h"
#include "semantics/format_rules.h"
#include "semantics/roles.h"

namespace proglint {
namespace {

using DeclarationTest = bool (*)(const shapes::Tensor&, const Type&);

bool shapeIsStale(const shapes::Tensor& computed, const Type& declared) {
  if (!computed.ranked || !declared.hasShape) return false;
  if (computed.rank() != declared.dims.size()) {
    // Releases before 2.5 have no scalars, and leave the dims empty when they do not know them.
    const bool single = computed.rank() == 0 && declared.dims.size() == 1 && declared.dims[0] <= 1;
    return !single && !declared.dims.empty();
  }
  for (std::size_t i = 0; i < computed.rank(); ++i) {
    if (declared.dims[i] >= 0 && differ(computed.dims[i], declared.dims[i])) return true;
  }
  return false;
}

bool dataTypeIsStale(const shapes::Tensor& computed, const Type& declared) {
  return computed.dataType != declared.dataType && computed.dataType != DataType::Unknown &&
         declared.dataType != DataType::Unknown;
}

std::optional<StaleDeclaration> compareDeclaration(const Op& op, const Variable& var,
                                                   const shapes::Tensor& computed,
                                                   DeclarationTest isStale) {
  const bool list = computed.kind == VarKind::Vector;
  const auto tensors = list ? computed.members() : std::span(&computed, 1);
  const auto types = list ? var.type.members() : std::span(&var.type, 1);
  for (std::size_t i = 0; i < std::min(tensors.size(), types.size()); ++i) {
    const bool dense = tensors[i].kind == VarKind::DenseTensor && types[i].kind == tensors[i].kind;
    if (dense && tensors[i].trusted && isStale(tensors[i], types[i])) {
      return StaleDeclaration{op.id, var.id, &tensors[i], &types[i]};
    }
  }
  return std::nullopt;
}

std::vector<StaleDeclaration> findStale(Facts& facts, DeclarationTest isStale) {
  const Program& program = facts.program;
  const auto& inferred = facts.get<Shapes>();
  std::vector<StaleDeclaration> found;
  IdMap<VarId, bool> stale(program.variables.size());
  for (const Op& op : program.ops) {
    for (std::size_t i = 0; i < op.writes.size() && inferred.reaches(op.block); ++i) {
      const VarId var = op.writes[i];
      const auto entry = compareDeclaration(op, program[var], inferred.result(op, i), isStale);
      if (!entry) continue;
      const auto& uses = facts.get<DefUse>();
      // Nothing looks at an unused result, and a variable with several writers fits only one.
      if (uses.readers(var).empty() || uses.soleWriter(var) != op.id) {
        stale[var] = true;
        continue;
      }
      if (std::ranges::none_of(op.reads, [&](VarId read) { return bool{stale[read]}; })) {
        found.push_back(*entry);
      }
      for (const VarId written : op.writes) stale[written] = true;
      break;
    }
  }
  return found;
}

/// The operand whose declared type chooses a PIR op's kernel. None if one kernel serves all types,
/// or if that is not known.
VarId kernelOperand(const Op& op) {
  if (!op.type.starts_with("pd_op.") || op.reads.empty() || op.is(Trait::KernelByWeight)) return {};
  if (op.is(Trait::KernelByGradient)) return op.firstInput("out_grad");
  if (op.is(Trait::KernelByLast)) return op.reads.back();
  const bool takesFloats = shapes::findFamily(op, plainName(op)).takes == shapes::Takes::Floats;
  const bool byFirst = op.is(Trait::KernelByFirst) || (takesFloats && !op.is(Trait::Gradient));
  return byFirst ? op.reads.front() : VarId();
}

OpId findMisled(Facts& facts, const StaleDeclaration& stale) {
  // The predictor folds constants, and reads the result as what it is declared to be.
  const bool constant = facts.program[stale.op].is(Trait::Constant);
  const auto readers = facts.get<DefUse>().readers(stale.var);
  if (constant && facts.get<Roles>().isExport()) return readers.front().op;
  return findMisledReader(facts, stale.var, stale.computed->dataType);
}

/// Exporters stand a scalar in for a variable that a loop or a branch has yet to define.
bool isPlaceholder(Facts& facts, const StaleDeclaration& stale) {
  return facts.program[stale.op].is(Trait::Constant) && stale.computed->rank() == 0 &&
         std::ranges::all_of(facts.get<DefUse>().readers(stale.var), [&](const Use& use) {
           return facts.program[use.op].is(Trait::Loop, Trait::Yield);
         });
}

}  // namespace

OpId findMisledReader(Facts& facts, VarId var, DataType held) {
  for (const Use& use : facts.get<DefUse>().readers(var)) {
    const Op& reader = facts.program[use.op];
    if (kernelOperand(reader) == var || shapes::castsFrom(reader, held)) return use.op;
  }
  return {};
}

StaleDeclarations::StaleDeclarations(Facts& facts)
    : shapes(findStale(facts, shapeIsStale)), dataTypes(findStale(facts, dataTypeIsStale)) {
  if (formatRules(facts.program).trustsDeclaredTypes) {
    for (StaleDeclaration& stale : dataTypes) stale.misled = findMisled(facts, stale);
  }
  const auto isPaddles = [&](const StaleDeclaration& stale) {
    return !stale.misled && proglint::shapes::isMisdeclaredByPaddle(facts.program[stale.op]);
  };
  std::erase_if(dataTypes, isPaddles);
  std::erase_if(shapes, [&](const StaleDeclaration& stale) {
    return isPaddles(stale) || isPlaceholder(facts, stale);
  });
}

}  // namespace proglint
