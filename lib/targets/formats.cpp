#include "targets/formats.h"

#include <fmt/format.h>

#include <algorithm>

#include "semantics/format_rules.h"

namespace proglint {
namespace {

template <class Matches>
void addVariables(const Program& program, std::string_view what, Matches matches, Obstacles& to) {
  const auto first = std::ranges::find_if(program.variables, matches);
  if (first == program.variables.end()) return;
  const auto count = std::count_if(first, program.variables.end(), matches);
  Obstacle& obstacle = to.emplace_back();
  obstacle.reason = what;
  obstacle.variable = first->id;
  obstacle.count = static_cast<std::size_t>(count);
}

void addUnknownDataTypes(const Target& target, const Program& program, Obstacles& to) {
  std::uint32_t present = 0;
  const auto bit = [](DataType type) { return 1U << static_cast<unsigned>(type); };
  for (const Variable& variable : program.variables) present |= bit(variable.type.dataType);
  for (const std::string_view name : target.profile.words("lacks", "data-type")) {
    const DataType lacking = dataTypeNamed(name);
    if ((present & bit(lacking)) == 0) continue;
    const auto hasIt = [&](const Variable& variable) { return variable.type.dataType == lacking; };
    addVariables(program, fmt::format("has data type {}", name), hasIt, to);
  }
}

bool isStoredTensor(const Variable& variable) {
  return variable.persistable && variable.type.kind == VarKind::DenseTensor;
}

bool readsParameter(const Program& program) {
  return std::ranges::any_of(program.ops, [&](const Op& op) {
    return std::ranges::any_of(op.reads, [&](VarId var) { return isStoredTensor(program[var]); });
  });
}

void addOddVariables(const Target& target, const Program& program, Obstacles& to) {
  const Profile& profile = target.profile;
  if (profile.says("lacks", "parameter", "selected-rows")) {
    const auto isSparseParameter = [](const Variable& variable) {
      return variable.persistable && variable.type.kind == VarKind::SelectedRows;
    };
    addVariables(program, "is stored as selected rows", isSparseParameter, to);
  }
  if (profile.says("lacks", "parameter", "none-read") && !readsParameter(program)) {
    addVariables(program, "is stored, but no op reads any parameter", isStoredTensor, to);
  }
  const VarId results = program.findOwn(program.topBlock().id, "fetch");
  if (program[results].type.kind == VarKind::TensorArray &&
      profile.says("lacks", "fetch", "tensor-array")) {
    to.push_back({.reason = "is a tensor array, not a fetch list", .variable = results});
  }
}

Obstacles unknownAttributeTypes(const Target& target, const Program& program) {
  std::uint32_t lacking = 0;
  for (const std::string_view name : target.profile.words("lacks", "attribute-type")) {
    lacking |= 1U << static_cast<unsigned>(attributeTypeNamed(name));
  }
  if (lacking == 0) return {};
  ObstacleTally tally;
  for (const Op& op : program.ops) {
    for (const Attribute& attribute : op.attributes) {
      if ((lacking >> static_cast<unsigned>(attribute.type) & 1U) == 0) continue;
      tally.add(op, fmt::format("has an attribute `{}` of type {}", attribute.name,
                                attributeTypeName(attribute.type)));
    }
  }
  return std::move(tally).take();
}

}  // namespace

bool readsFormat(const Target& target, const Program& program) {
  return target.profile.says("about", "formats", formatRules(program).profileName);
}

Obstacles encodingObstacles(const Target& target, const Program& program) {
  if (!formatRules(program).closedEnums) return {};
  Obstacles obstacles = unknownAttributeTypes(target, program);
  addUnknownDataTypes(target, program, obstacles);
  addOddVariables(target, program, obstacles);
  const auto exporter = program.exporterRelease();
  if (exporter &&
      target.profile.says("lacks", "exporter", exporter->substr(0, exporter->find('.')))) {
    obstacles.push_back({.reason = fmt::format("it was written by Paddle {}", *exporter)});
  }
  return obstacles;
}

}  // namespace proglint
