#include "analysis/weights/stored_types.h"

#include <algorithm>

#include "analysis/shapes/shapes.h"
#include "analysis/shapes/stale_declarations.h"
#include "analysis/weights/read_parameters.h"
#include "analysis/weights/weights.h"
#include "ops/traits.h"
#include "semantics/format_rules.h"

namespace proglint {
namespace {

/// A loop or branch only lists what its block reads, and a PIR list only hands its members on.
std::vector<Use> computingReaders(const Program& program, const DefUse& uses, VarId var) {
  std::vector<Use> readers;
  for (const Use& use : uses.readers(var)) {
    const Op& op = program[use.op];
    if (op.is(Trait::MakesList) && op.writes.size() == 1) {
      const auto ofList = uses.readers(op.writes.front());
      readers.insert(readers.end(), ofList.begin(), ofList.end());
    } else if (op.subBlocks.empty()) {
      readers.push_back(use);
    }
  }
  return readers;
}

/// A run of the inference with given types for some parameters.
class TypeTrial {
 public:
  TypeTrial(Facts& facts, const ShapeBindings& bindings)
      : program_(facts.program),
        uses_(facts.get<DefUse>()),
        inferred_(facts, bindings),
        refused_(program_.ops.size()) {
    for (const ShapeProblem& problem : inferred_.problems()) {
      if (problem.kind != ShapeProblem::Kind::Baked) refused_[problem.op] = true;
    }
  }

  /// Every reader is understood, accepts it, and gives the results that the program declares.
  [[nodiscard]] bool suitsReaders(VarId var) const {
    const auto readers = computingReaders(program_, uses_, var);
    if (readers.empty()) return false;
    return std::ranges::all_of(readers, [&](const Use& use) {
      const Op& op = program_[use.op];
      for (std::size_t position = 0; position < op.writes.size(); ++position) {
        const VarId result = op.writes[position];
        if (!result || program_[result].persistable || uses_.readers(result).empty()) continue;
        if (program_[result].type.kind == VarKind::Vector) continue;
        if (!isAsDeclared(inferred_.result(op, position), program_[result].type)) return false;
      }
      return !refused_[op.id] && inferred_.reaches(op.block);
    });
  }

 private:
  static bool isAsDeclared(const shapes::Tensor& computed, const Type& declared) {
    return computed.trusted && computed.ranked && computed.kind == VarKind::DenseTensor &&
           computed.dataType == declared.dataType &&
           std::ranges::equal(
               computed.dims, declared.dims,
               [](shapes::Dim size,
                  std::int64_t said) {  // Broadcasting can pin a size that was meant to be dynamic.
                 return said < 0 ? !size.known() : !differ(size, said);
               });
  }

  const Program& program_;
  const DefUse& uses_;
  Shapes inferred_;
  IdMap<OpId, bool> refused_;
};

bool differOnlyInUnitDims(const Type& declared, const Type& stored) {
  std::vector<std::int64_t> one(declared.dims.begin(), declared.dims.end());
  std::vector<std::int64_t> other(stored.dims.begin(), stored.dims.end());
  std::erase(one, 1);
  std::erase(other, 1);
  return one.empty() || one == other;
}

bool computesInStoredType(Facts& facts, const StoredParameter& one) {
  const Program& program = facts.program;
  const VarId var = one.parameter.var;
  const DataType stored = one.record.dataType;
  if (formatRules(program).trustsDeclaredTypes && findMisledReader(facts, var, stored))
    return false;
  const auto isOfThatType = [&](VarId result) { return program[result].type.dataType == stored; };
  return std::ranges::all_of(
      computingReaders(program, facts.get<DefUse>(), var),
      [&](const Use& use) { return std::ranges::any_of(program[use.op].writes, isOfThatType); });
}

bool isReadFlat(Facts& facts, VarId var) {
  return std::ranges::all_of(
      computingReaders(facts.program, facts.get<DefUse>(), var),
      [&](const Use& use) { return facts.program[use.op].is(Trait::ReadsLeadingElements); });
}

}  // namespace

bool storedTypesSuitProgram(Facts& facts) {
  std::vector<const StoredParameter*> misfits;
  ShapeBindings asStored;
  ShapeBindings asDeclared;
  for (const StoredParameter& one : facts.get<Weights>().stored) {
    if (one.fit == Fit::Matches) continue;
    misfits.push_back(&one);
    asStored.parameters.emplace_back(one.parameter.var, one.record.type());
    asDeclared.parameters.emplace_back(one.parameter.var, facts.program[one.parameter.var].type);
  }

  const TypeTrial stored(facts, asStored);
  const TypeTrial declared(facts, asDeclared);
  return std::ranges::all_of(misfits, [&](const StoredParameter* one) {
    const Variable& var = facts.program[one->parameter.var];
    if (formatRules(facts.program).trustsDeclaredTypes && !elementCount(var.type.dims))
      return false;
    if (!facts.get<ReadParameters>().contains(one->parameter)) return true;
    if (!stored.suitsReaders(var.id)) return false;
    if (var.type.dataType != one->record.dataType && !computesInStoredType(facts, *one))
      return false;
    // Where both shapes would do, as for an embedding's rows, the weights are another model's.
    return differOnlyInUnitDims(var.type, one->record.type()) || isReadFlat(facts, var.id) ||
           !declared.suitsReaders(var.id);
  });
}

}  // namespace proglint
