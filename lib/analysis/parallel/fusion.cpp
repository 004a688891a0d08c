#include "analysis/parallel/fusion.h"

#include <algorithm>
#include <tuple>
#include <unordered_map>
#include <utility>

#include "support/checked.h"

namespace proglint::parallel {
namespace {

using Count = std::optional<std::int64_t>;
using Grouping = std::vector<std::vector<Gradient>>;

constexpr double kMebibyte = 1024.0 * 1024.0;
constexpr std::string_view kBufferPrefix = "@FUSEDVAR@@GRAD@";

Count sumOf(Count left, Count right) { return left && right ? checkedAdd(*left, *right) : Count(); }

Count elementsOf(const Type& type) { return type.hasShape ? elementCount(type.dims) : Count(); }

Grouping inOneSortedGroup(const Program& program, std::span<const Gradient> dense) {
  std::vector<Gradient> sorted(dense.begin(), dense.end());
  std::ranges::sort(sorted, {}, [&](const Gradient& gradient) {
    return std::tuple(gradient.parameter, program[gradient.var].name, gradient.op);
  });
  return {sorted};
}

Grouping byLayer(std::span<const Gradient> dense) {
  Grouping groups;
  std::unordered_map<std::string_view, std::size_t> positions;
  for (const Gradient& gradient : dense) {
    const auto layer = gradient.parameter.substr(0, gradient.parameter.find('.'));
    const auto [position, isNew] = positions.try_emplace(layer, groups.size());
    if (isNew) groups.emplace_back();
    groups[position->second].push_back(gradient);
  }
  return groups;
}

Grouping mergedUpTo(const Program& program, const Grouping& layers, FusionSizes sizes) {
  Grouping groups;
  std::int64_t bytes = 0;
  bool full = true;
  for (const auto& layer : layers) {
    if (full) {
      groups.emplace_back();
      bytes = 0;
    }
    for (const Gradient& gradient : layer) {
      groups.back().push_back(gradient);
      bytes = saturatingAdd(bytes, byteSize(program[gradient.var].type).value_or(0));
    }
    full = static_cast<double>(bytes) / kMebibyte >= sizes.mebibytes ||
           (sizes.pairs > 1 && std::cmp_greater(groups.back().size(), sizes.pairs));
  }
  return groups;
}

std::vector<FusionGroup> splitByType(const Program& program, const Grouping& mixed) {
  std::vector<FusionGroup> groups;
  for (const auto& members : mixed) {
    const auto first = static_cast<std::ptrdiff_t>(groups.size());
    for (const Gradient& gradient : members) {
      const Type& type = program[gradient.var].type;
      auto group = std::ranges::find(groups.begin() + first, groups.end(), type.dataType,
                                     &FusionGroup::dataType);
      if (group == groups.end()) group = groups.insert(group, {{}, type.dataType, 0});
      group->members.push_back(gradient);
      group->elements = sumOf(group->elements, elementsOf(type));
    }
  }
  return groups;
}

FusedBuffer layOut(const Program& program, std::span<const FusionGroup> groups) {
  FusedBuffer buffer{.name = std::string(kBufferPrefix), .dataType = groups[0].dataType};
  buffer.name += program[groups[0].members[0].var].displayName();
  buffer.elements = 0;
  for (const FusionGroup& group : groups) {
    for (const Gradient& gradient : group.members) {
      const Count elements = elementsOf(program[gradient.var].type);
      buffer.members.push_back({gradient, buffer.elements, elements});
      buffer.elements = sumOf(buffer.elements, elements);
      buffer.persistable = buffer.persistable || program[gradient.var].persistable;
    }
  }
  return buffer;
}

}  // namespace

Count bytesOf(Count elements, DataType type) {
  if (!elements || type == DataType::Unknown) return std::nullopt;
  return checkedMultiply(*elements, elementBytes(type));
}

FusionPlan planFusion(const Program& program, std::span<const Gradient> dense, FusionSizes sizes) {
  FusionPlan plan{.bytes = 0};
  if (dense.empty()) return plan;
  Grouping grouping = sizes.mebibytes == 0 ? inOneSortedGroup(program, dense) : byLayer(dense);
  if (sizes.mebibytes > 0) grouping = mergedUpTo(program, grouping, sizes);
  plan.groups = splitByType(program, grouping);

  const auto hasFirstType = [&](const FusionGroup& group) {
    return group.dataType == plan.groups[0].dataType;
  };
  if (std::ranges::all_of(plan.groups, hasFirstType)) {
    plan.buffers.push_back(layOut(program, plan.groups));
  } else {
    for (const FusionGroup& group : plan.groups)
      plan.buffers.push_back(layOut(program, {&group, 1}));
  }

  for (const FusedBuffer& buffer : plan.buffers) {
    plan.bytes = sumOf(plan.bytes, bytesOf(buffer.elements, buffer.dataType));
    for (const BufferMember& member : buffer.members) {
      plan.pinned.push_back(program[member.gradient.var].displayName());
      if (member.elements.value_or(0) <= 0) plan.unsized.push_back(member.gradient);
    }
  }
  std::ranges::sort(plan.pinned);
  plan.pinned.erase(std::unique(plan.pinned.begin(), plan.pinned.end()), plan.pinned.end());
  return plan;
}

}  // namespace proglint::parallel
