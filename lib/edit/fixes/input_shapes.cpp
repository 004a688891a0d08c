#include <algorithm>
#include <utility>
#include <vector>

#include "analysis/flow/liveness.h"
#include "analysis/memory/bindings.h"
#include "analysis/shapes/shapes.h"
#include "edit/adapters/spellings.h"
#include "edit/fixes/surgery.h"
#include "ops/counterpart.h"
#include "ops/traits.h"
#include "semantics/def_use.h"
#include "semantics/format_rules.h"
#include "semantics/interface.h"
#include "semantics/storage.h"

namespace proglint {
namespace {

using Numbers = std::vector<std::int64_t>;

Numbers numbersOf(shapes::DimSpan dims) {
  Numbers numbers;
  for (const shapes::Dim dim : dims) numbers.push_back(dim.value());
  return numbers;
}

/// PIR compares the declared types of what enters a region with those inside.
bool passesToRegion(const Op& reader) { return reader.is(Trait::TakesYields, Trait::Yield); }

class SizeFolder {
 public:
  explicit SizeFolder(const FixRound& round)
      : round_(round),
        program_(round.facts.program),
        shapes_(round.facts.get<Shapes>()),
        uses_(round.facts.get<DefUse>()),
        known_(program_.variables.size()),
        computed_(program_.variables.size()),
        overwritten_(program_.variables.size()),
        absorbed_(program_.variables.size()) {}

  void run() {
    const auto& storage = round_.facts.get<Storage>();
    for (const Op& op : program_.ops) {
      if (op.is(Trait::InPlace) && !op.writes.empty())
        overwritten_[storage.tensor(op.writes[0])] = true;
    }
    for (const Op& op : program_.ops) {
      if (shapes_.reaches(op.block)) survey(op, storage);
    }
    for (const Op& op : program_.ops) {
      if (!shapes_.reaches(op.block) || !round_.facts.get<Liveness>().isLive(op.id)) continue;
      declareDims(op);
      if (declares() && !isFolded(op)) absorbOperands(op);
    }
    for (const Op& op : program_.ops) {
      if (isFolded(op) && round_.facts.get<Liveness>().isLive(op.id)) fold(op);
    }
  }

 private:
  [[nodiscard]] bool declares() const { return formatRules(program_).declaresVariables; }
  [[nodiscard]] bool isFolded(const Op& op) const {
    return op.writes.size() == 1 && known_[op.writes[0]] != nullptr && computed_[op.writes[0]];
  }

  void survey(const Op& op, const Storage& storage) {
    if (op.writes.size() != 1 || !op.subBlocks.empty() || !isPure(op)) return;
    const VarId var = op.writes.front();
    const shapes::Tensor& result = shapes_.result(op, 0);
    const auto fits = [](shapes::Dim value) {
      return value.known() && std::in_range<std::int32_t>(value.value());
    };
    if (!result.trusted || !result.ranked || result.kind != VarKind::DenseTensor ||
        (result.dataType != DataType::Int32 && result.dataType != DataType::Int64) ||
        result.values.empty() || !std::ranges::all_of(result.values, fits) ||
        elementCount(numbersOf(result.dims)) != std::ssize(result.values) ||
        uses_.soleWriter(var) != op.id || program_[var].persistable ||
        overwritten_[storage.tensor(var)]) {
      return;
    }
    known_[var] = &result;
    computed_[var] = !op.reads.empty();
  }

  void declareDims(const Op& op) {
    if (!op.subBlocks.empty() || op.is(Trait::SplitsList, Trait::TakesMember)) return;
    for (std::size_t i = 0; i < op.writes.size(); ++i) {
      const Variable& var = program_[op.writes[i]];
      const shapes::Tensor& result = shapes_.result(op, i);
      const bool isParameter = var.persistable && !op.is(Trait::Fetch);
      if (var.type.kind != VarKind::DenseTensor || isParameter || !result.trusted ||
          !result.ranked || result.rank() != var.type.dims.size() ||
          uses_.soleWriter(var.id) != op.id ||
          std::ranges::any_of(uses_.readers(var.id),
                              [&](const Use& use) { return passesToRegion(program_[use.op]); })) {
        continue;
      }
      Numbers dims = numbersOf(result.dims);
      for (std::size_t axis = 0; axis < dims.size(); ++axis) {
        if (var.type.dims[axis] >= 0) dims[axis] = var.type.dims[axis];
      }
      if (!std::ranges::equal(dims, var.type.dims)) round_.editor.resize(var.id, std::move(dims));
    }
  }

  /// A ProgramDesc op takes a list of sizes as an attribute too, which is what converters want.
  void absorbOperands(const Op& op) {
    const OpSchema* schema = round_.facts.schema(op);
    const Counterpart names = counterpartOf(pirNameOf(op.type));
    if (schema == nullptr || names.type != op.type) return;
    for (const auto& [operand, slot] : names.tensorSlots) {
      const AttributeSchema* attribute = schema->attribute(names.descName(operand));
      const auto vars = op.input(slot);
      const auto isRival = [&, own = std::pair(operand, slot)](const Counterpart::Pair& other) {
        return other.name == own.first && other.value != own.second &&
               !op.input(other.value).empty();
      };
      if (attribute == nullptr || vars.empty() || std::ranges::any_of(names.tensorSlots, isRival) ||
          (attribute->type != AttributeType::Ints && attribute->type != AttributeType::Longs) ||
          std::ranges::any_of(vars, [&](VarId var) { return known_[var] == nullptr; })) {
        continue;
      }
      Numbers values;
      for (const VarId var : vars) {
        std::ranges::copy(numbersOf(known_[var]->values), std::back_inserter(values));
        ++absorbed_[var];
      }
      round_.editor.setAttribute(op.id, {attribute->name, attribute->type, values});
      round_.editor.emptyInput(op.id, slot);
      record(op);
    }
  }

  /// Only the last op of a computation needs it; the others are then dead.
  void fold(const Op& op) {
    const VarId var = op.writes.front();
    const auto needed = std::ranges::count_if(
        uses_.readers(var), [&](const Use& use) { return needsValue(program_[use.op]); });
    if (needed <= absorbed_[var]) return;
    const shapes::Tensor& result = *known_[var];
    replaceByConstant(round_.facts, round_.editor, op, result.dataType, numbersOf(result.dims),
                      numbersOf(result.values));
    record(op);
  }

  [[nodiscard]] bool needsValue(const Op& reader) const {
    if (!reader.is(Trait::MakesList) || reader.writes.empty()) return !isFolded(reader);
    return std::ranges::any_of(uses_.readers(reader.writes.front()),
                               [&](const Use& use) { return !isFolded(program_[use.op]); });
  }

  void record(const Op& op) {
    round_.changes.push_back({.kind = FixKind::Folded,
                              .place = round_.origins[op.id.index()],
                              .opType = std::string(op.type)});
  }

  const FixRound& round_;
  const Program& program_;
  const Shapes& shapes_;
  const DefUse& uses_;
  /// Null unless it always holds the same few integers.
  IdMap<VarId, const shapes::Tensor*> known_;
  IdMap<VarId, bool> computed_;
  IdMap<VarId, bool> overwritten_;
  /// How many of its readers have taken it as an attribute.
  IdMap<VarId, std::ptrdiff_t> absorbed_;
};

}  // namespace

void fixInputShapes(const FixRound& round, const InputShapes& shapes) {
  const Program& program = round.facts.program;
  const std::vector<Port>& ports = round.facts.get<Interface>().inputs;
  std::vector<VarId> inputs;
  inputs.reserve(ports.size());
  for (const Port& port : ports) inputs.push_back(port.var);
  checkBindings(program, inputs, {.inputs = {shapes.begin(), shapes.end()}});
  for (const Port& port : ports) {
    const auto given = shapes.find(std::string(port.name));
    if (given == shapes.end() || std::ranges::equal(given->second, program[port.var].type.dims)) {
      continue;
    }
    round.editor.resize(port.var, given->second);
    if (const Attribute* shape = program[port.op].attribute("shape")) {
      round.editor.setAttribute(port.op, {shape->name, shape->type, given->second});
    }
    for (const Use& use : round.facts.get<DefUse>().readers(port.var)) {
      const Op& reader = program[use.op];
      if (!passesToRegion(reader)) continue;
      round.editor.setInput(reader.id, {std::string(reader.inputs[use.slot].name),
                                        {insertCopy(round.editor, reader, port.var)}});
    }
    round.changes.push_back({.kind = FixKind::Shape,
                             .variable = std::string(port.name),
                             .detail = formatDims(given->second)});
  }
}

void foldSizes(const FixRound& round) { SizeFolder(round).run(); }

}  // namespace proglint
