#include "targets/kernels.h"

#include <algorithm>
#include <array>

#include "analysis/shapes/shapes.h"
#include "ops/counterpart.h"
#include "ops/traits.h"
#include "semantics/def_use.h"
#include "semantics/format_rules.h"
#include "semantics/kernel_choice.h"
#include "support/contains.h"
#include "support/text.h"

namespace proglint {
namespace {

/// One bit for each DataType.
using DataTypeSet = std::uint32_t;

constexpr DataTypeSet setOf(DataType type) { return 1U << static_cast<unsigned>(type); }

constexpr DataTypeSet kEveryDataType = ~DataTypeSet{0};

/// As profiles spell them, in the order of DataType.
constexpr auto kShortNames = std::to_array<std::string_view>(
    {"", "bool", "i8", "i16", "i32", "i64", "u8", "u16", "u32", "u64", "f8_e4m3fn", "f8_e5m2",
     "f16", "bf16", "f32", "f64", "c64", "c128"});
static_assert(kShortNames.size() == static_cast<std::size_t>(DataType::Complex128) + 1);

DataTypeSet typesListed(std::optional<std::string_view> line) {
  DataTypeSet types = 0;
  for (const std::string_view name : split(line.value_or(""), ' ')) {
    types |= 1U << (std::ranges::find(kShortNames, name) - kShortNames.begin());
  }
  return types;
}

/// The types that an op type can run with. An unknown type is among them, and so never at fault.
struct Kernels {
  DataTypeSet own = kEveryDataType;
  DataTypeSet ofOneDnn = 0;

  /// With oneDNN off, an op still gets its kernels if it asks for them or has no other, and Paddle
  /// falls back on them for bfloat16.
  [[nodiscard]] DataTypeSet openTo(const Op& op, bool plain) const {
    const bool takesAll = !plain || own == setOf(DataType::Unknown) ||
                          (ofOneDnn != 0 && (op.flag("use_mkldnn") || op.flag("use_onednn")));
    return own | (takesAll ? ofOneDnn : ofOneDnn & setOf(DataType::BFloat16));
  }
};

Kernels kernelsOf(const Target& target, const Op& op) {
  const auto onCpu = target.profile.find("cpu", op.type);
  if (!onCpu || op.is(Trait::AnyDataType)) return {};
  DataTypeSet types = typesListed(onCpu) | setOf(DataType::Unknown);
  if (target.device != "cpu") {
    types |= typesListed(target.profile.find(target.device, op.type));
  } else if (op.is(Trait::NoCpuFloat16)) {
    types &= ~setOf(DataType::Float16);
  }
  return {types, typesListed(target.profile.find("cpu-onednn", op.type))};
}

DataType elementTypeOf(const Variable& variable) {
  const auto members = variable.type.members();
  return members.empty() ? variable.type.dataType : members.front().dataType;
}

DataTypeSet declaredTypes(const Program& program, std::span<const VarId> vars) {
  DataTypeSet types = 0;
  for (const VarId var : vars) types |= var ? setOf(elementTypeOf(program[var])) : 0;
  return types;
}

/// A ProgramDesc's executor goes by what the tensors hold, whatever they are declared as.
DataTypeSet typesAmong(Facts& facts, std::span<const VarId> vars) {
  if (formatRules(facts.program).trustsDeclaredTypes) return declaredTypes(facts.program, vars);
  DataTypeSet types = 0;
  for (const VarId& var : vars) {
    const shapes::Tensor& held = facts.get<Shapes>().of(var);
    const bool known = var && held.trusted;
    // With several writers, that is only what it holds in the end.
    if (!known || facts.get<DefUse>().writers(var).size() > 1)
      types |= declaredTypes(facts.program, {&var, 1});
    if (known) types |= setOf(held.dataType);
  }
  return types;
}

/// Those of what chooses the kernel of a ProgramDesc op's PIR counterpart. None if that is unknown.
DataTypeSet typesByCounterpart(Facts& facts, const Op& op) {
  const std::string_view name = pirNameOf(op.type);
  const OpSchema* schema = OpSet::newestPir().find(fmt::format("pd_op.{}", name));
  if (schema == nullptr) return 0;
  const Counterpart counterpart = counterpartOf(name);
  for (const std::string_view chooser : split(schema->kernelChoosers, ',')) {
    const std::string_view spelled = counterpart.descName(chooser);
    const DataType named = dataTypeFromCode(op.integer(spelled).value_or(-1));
    if (named != DataType::Unknown) return setOf(named);
    if (const VarId operand = op.firstInput(spelled)) return typesAmong(facts, {&operand, 1});
  }
  return 0;
}

/// The types that may choose the op's kernel. Where its rule for that is not known, this errs
/// towards more: the main inputs if they hold real numbers, and otherwise all that the op touches.
DataTypeSet decidingTypes(Facts& facts, const Op& op) {
  if (const OpSchema* schema = facts.schema(op); schema != nullptr) {
    const KernelChoice choice = chooseKernel(facts.program, op, *schema);
    const OpId writer = choice.operand ? facts.get<DefUse>().soleWriter(choice.operand) : OpId();
    if (writer && passesTypesOn(facts.program[writer]))
      return setOf(facts.get<Shapes>().of(choice.operand).dataType);
    if (choice.type != DataType::Unknown) return setOf(choice.type);
  }
  constexpr DataTypeSet kReal = setOf(DataType::Complex128) * 2 - setOf(DataType::Float8E4M3);
  DataTypeSet main = 0;
  for (const Slot& slot : op.inputs) {
    if (isOneOf(slot.name, {"X", "Y", "Input", "x", "y", "input"})) {
      main |= typesAmong(facts, slot.vars);
    }
  }
  if ((main & kReal) != 0 && op.attribute("dtype") == nullptr) return main;
  if (const DataTypeSet likely = typesByCounterpart(facts, op); likely != 0) return likely | main;
  return typesAmong(facts, op.reads) | typesAmong(facts, op.writes);
}

std::string spelledOut(DataTypeSet types) {
  std::string names;
  for (std::size_t i = 0; i < kShortNames.size(); ++i) {
    if ((types >> i & 1U) == 0) continue;
    names.append(names.empty() ? "" : " or ").append(dataTypeName(static_cast<DataType>(i)));
  }
  return names;
}

}  // namespace

bool knowsKernels(const Target& target) {
  return target.profile.says("about", "kernels", target.device);
}

bool hasKernel(const Target& target, const Op& op, DataType type) {
  return (kernelsOf(target, op).openTo(op, target.plain) & setOf(type)) != 0;
}

Obstacles kernelObstacles(const Target& target, Facts& facts) {
  if (!knowsKernels(target)) return {};
  const Program& program = facts.program;
  const auto kernels = perOpType(program, [&](const Op& op) { return kernelsOf(target, op); });
  ObstacleTally tally;
  for (const Op& op : program.ops) {
    const DataTypeSet available = kernels[op.typeIndex].openTo(op, target.plain);
    const DataTypeSet touched =
        declaredTypes(program, op.reads) | declaredTypes(program, op.writes);
    if (available == setOf(DataType::Unknown)) {
      tally.add(op, "has none for any type");
    } else if ((touched & ~available) != 0) {
      const DataTypeSet deciding = decidingTypes(facts, op);
      if ((deciding & available) == 0) tally.add(op, "has none for " + spelledOut(deciding));
    }
  }
  return std::move(tally).take();
}

}  // namespace proglint
