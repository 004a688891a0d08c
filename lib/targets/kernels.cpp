#include "targets/kernels.h"

#include <algorithm>
#include <array>

#include "ops/traits.h"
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

/// The types that an op can run with. An unknown type is among them, and so never at fault.
DataTypeSet kernelTypes(const Target& target, const Op& op) {
  const auto onCpu = target.profile.find("cpu", op.type);
  if (!onCpu || op.is(Trait::AnyDataType)) return kEveryDataType;
  DataTypeSet types = 0;
  const auto add = [&](std::string_view line) {
    for (const std::string_view name : split(line, ' ')) {
      types |= 1U << (std::ranges::find(kShortNames, name) - kShortNames.begin());
    }
  };
  add(*onCpu);
  if (target.device != "cpu") {
    add(target.profile.find(target.device, op.type).value_or(""));
  } else if (op.is(Trait::NoCpuFloat16)) {
    types &= ~setOf(DataType::Float16);
  }
  return types | setOf(DataType::Unknown);
}

DataType elementTypeOf(const Variable& variable) {
  const auto members = variable.type.members();
  return members.empty() ? variable.type.dataType : members.front().dataType;
}

DataTypeSet typesAmong(const Program& program, std::span<const VarId> vars) {
  DataTypeSet types = 0;
  for (const VarId var : vars) types |= var ? setOf(elementTypeOf(program[var])) : 0;
  return types;
}

/// The types that may choose the op's kernel. Each op has its own rule for that, so this errs
/// towards more: the main inputs if they hold real numbers, and otherwise all that the op touches.
DataTypeSet decidingTypes(const Program& program, const Op& op) {
  constexpr DataTypeSet kReal = setOf(DataType::Complex128) * 2 - setOf(DataType::Float8E4M3);
  DataTypeSet main = 0;
  for (const Slot& slot : op.inputs) {
    if (isOneOf(slot.name, {"X", "Y", "Input", "x", "y", "input"})) {
      main |= typesAmong(program, slot.vars);
    }
  }
  // `dtype` may choose the kernel, unless it is only the type of the indices that the op yields.
  const bool setsOwnType = op.attribute("dtype") != nullptr && !op.name.starts_with("arg");
  if ((main & kReal) != 0 && !setsOwnType) return main;
  return typesAmong(program, op.reads) | typesAmong(program, op.writes);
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
  return (kernelTypes(target, op) & setOf(type)) != 0;
}

Obstacles kernelObstacles(const Target& target, const Program& program) {
  if (!knowsKernels(target)) return {};
  const auto kernels = perOpType(program, [&](const Op& op) { return kernelTypes(target, op); });
  ObstacleTally tally;
  for (const Op& op : program.ops) {
    const DataTypeSet available = kernels[op.typeIndex];
    if (available == setOf(DataType::Unknown)) {
      tally.add(op, "has none for any type");
    } else if ((typesAmong(program, op.reads.empty() ? op.writes : op.reads) & ~available) != 0) {
      const DataTypeSet deciding = decidingTypes(program, op);
      if ((deciding & available) == 0) tally.add(op, "has none for " + spelledOut(deciding));
    }
  }
  return std::move(tally).take();
}

}  // namespace proglint
