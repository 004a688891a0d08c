#include "analysis/shapes/stale_declarations.h"

#include <algorithm>

#include "analysis/shapes/functions/families.h"
#include "ops/traits.h"
#include "semantics/control_flow.h"
#include "semantics/def_use.h"
#include "semantics/effects.h"
#include "semantics/format_rules.h"
#include "semantics/kernel_choice.h"
#include "semantics/operands.h"
#include "semantics/roles.h"
#include "support/contains.h"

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

/// Whether the op's kernel is chosen by the declared type of `var`, and fails on another.
bool goesByDeclaration(Facts& facts, const Op& op, VarId var) {
  const OpSchema* schema = facts.schema(op);
  if (schema == nullptr || op.is(Trait::Glue, Trait::AnyDataType)) return false;
  const KernelChoice choice = chooseKernel(facts.program, op, *schema);
  if (choice.operand != var) return false;
  if (!hasKernel(shapes::findFamily(op, plainName(op)).takes, choice.type)) return true;
  return !op.is(Trait::GoesByHeldType) && std::ranges::any_of(op.inputs, [&](const Slot& slot) {
    return contains(slot.vars, var) && needsBuffer(facts, op, slot);
  });
}

bool mayBeFusedAway(Facts& facts, const Op& op) {
  const auto fuses = [&](OpId other) {
    return other &&
           facts.program[other].is(Trait::MatrixProduct, Trait::Convolution, Trait::Addition);
  };
  const auto& uses = facts.get<DefUse>();
  return op.is(Trait::AbsorbsConstants) && !op.writes.empty() &&
         (fuses(uses.soleWriter(op.reads.front())) ||
          std::ranges::any_of(uses.readers(op.writes.front()), fuses, &Use::op));
}

/// The predictor folds a constant, and reads the result as what it is declared to be.
OpId findFoldedReader(Facts& facts, const StaleDeclaration& stale) {
  if (!facts.program[stale.op].is(Trait::Constant) || !facts.get<Roles>().isExport()) return {};
  for (const Use& use : facts.get<DefUse>().readers(stale.var)) {
    if (!mayBeFusedAway(facts, facts.program[use.op])) return use.op;
  }
  return {};
}

OpId findMisled(Facts& facts, const StaleDeclaration& stale) {
  if (passesTypesOn(facts.program[stale.op])) return {};
  if (const OpId reader = findFoldedReader(facts, stale)) return reader;
  const DataType held = stale.computed->dataType;
  for (const Use& use : facts.get<DefUse>().readers(stale.var)) {
    const Op& reader = facts.program[use.op];
    if (conditionOf(reader) == stale.var) return use.op;
    const auto loop = loopOf(facts.program, reader);
    if (!loop) continue;
    if (const OpId inner = findMisledReader(facts, loop->body->arguments[use.slot - 1], held))
      return inner;
  }
  return findMisledReader(facts, stale.var, held);
}

/// A product with a weight, whose only reader adds a bias. The predictor makes one op of the two,
/// from the declared type of the product's input.
bool startsLinearLayer(Facts& facts, const Op& op) {
  const Program& program = facts.program;
  if (!op.is(Trait::MatrixProduct) || op.reads.size() != 2 || op.writes.size() != 1) return false;
  const auto isParameter = [&](VarId var, std::size_t rank) {
    return program[var].persistable && program[var].type.dims.size() == rank;
  };
  const auto transposes = [](const Attribute& one) {
    return one.name.starts_with("trans") && one.integer() == 1;
  };
  if (!isParameter(operand(op, "Y"), 2) || std::ranges::any_of(op.attributes, transposes))
    return false;
  // The pass may leave a product alone if the declared inner sizes differ.
  const auto x = program[operand(op, "X")].type.dims;
  if (x.empty() || x.back() != program[operand(op, "Y")].type.dims.front()) return false;
  const auto readers = facts.get<DefUse>().readers(op.writes.front());
  return readers.size() == 1 && program[readers.front().op].is(Trait::Addition) &&
         isParameter(operand(program[readers.front().op], "Y"), 1);
}

/// An earlier pass of PIR may fuse a reshape with the transpose before it, and declare it anew.
bool mayBeDeclaredAnew(Facts& facts, const Op& op) {
  if (!formatRules(facts.program).trustsDeclaredTypes || !op.is(Trait::Reshapes) ||
      op.reads.empty())
    return false;
  const OpId before = facts.get<DefUse>().soleWriter(op.reads.front());
  return before && facts.program[before].is(Trait::PicksElements);
}

/// Gives the first linear layer whose input has fewer axes, or another data type, than declared.
void addMisledLayer(Facts& facts, std::vector<StaleDeclaration>& found, DeclarationTest isStale) {
  if (found.empty() || !facts.get<Roles>().isExport()) return;
  for (const Op& op : facts.program.topBlock().ops) {
    if (!startsLinearLayer(facts, op)) continue;
    const Variable& input = facts.program[operand(op, "X")];
    const OpId writer = facts.get<DefUse>().soleWriter(input.id);
    const shapes::Tensor& computed = facts.get<Shapes>().of(input.id);
    if (!writer || !computed.trusted || !isStale(computed, input.type)) continue;
    if (mayBeDeclaredAnew(facts, facts.program[writer])) continue;
    std::erase_if(found, [&](const StaleDeclaration& stale) { return stale.var == input.id; });
    found.push_back({writer, input.id, &computed, &input.type, op.id});
    return;
  }
}

bool lacksAxes(const shapes::Tensor& computed, const Type& declared) {
  constexpr std::size_t kMostFusedAxes = 3;
  return computed.ranked && computed.rank() < declared.dims.size() &&
         declared.dims.size() <= kMostFusedAxes;
}

/// Exporters stand a scalar in for a variable that a loop or a branch has yet to define.
bool isPlaceholder(Facts& facts, const StaleDeclaration& stale) {
  return facts.program[stale.op].is(Trait::Constant) && stale.computed->rank() == 0 &&
         std::ranges::all_of(facts.get<DefUse>().readers(stale.var), [&](const Use& use) {
           return facts.program[use.op].is(Trait::Loop, Trait::Yield);
         });
}

}  // namespace

bool contradicts(const shapes::Tensor& computed, const Type& declared) {
  return shapeIsStale(computed, declared) || dataTypeIsStale(computed, declared);
}

OpId findMisledReader(Facts& facts, VarId var, DataType held) {
  for (const Use& use : facts.get<DefUse>().readers(var)) {
    const Op& reader = facts.program[use.op];
    if (goesByDeclaration(facts, reader, var) || shapes::castsFrom(reader, held)) return use.op;
  }
  return {};
}

StaleDeclarations::StaleDeclarations(Facts& facts)
    : shapes(findStale(facts, shapeIsStale)), dataTypes(findStale(facts, dataTypeIsStale)) {
  if (formatRules(facts.program).trustsDeclaredTypes) {
    for (StaleDeclaration& stale : dataTypes) stale.misled = findMisled(facts, stale);
    addMisledLayer(facts, dataTypes, dataTypeIsStale);
  }
  addMisledLayer(facts, shapes, lacksAxes);
  const auto isPaddles = [&](const StaleDeclaration& stale) {
    return !stale.misled && proglint::shapes::isMisdeclaredByPaddle(facts.program[stale.op]);
  };
  std::erase_if(dataTypes, isPaddles);
  std::erase_if(shapes, [&](const StaleDeclaration& stale) {
    return isPaddles(stale) || isPlaceholder(facts, stale);
  });
}

}  // namespace proglint
