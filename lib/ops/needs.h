#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "ops/release.h"

namespace proglint {

/// What trying a ProgramDesc op in Paddle showed, beyond what the op declares.
struct KernelNeeds {
  /// Not declared as required, and the kernel fails without them.
  std::vector<std::string_view> inputs;
  std::vector<std::string_view> outputs;
  /// Declared as required, and it runs without them.
  std::vector<std::string_view> spareSlots;
  /// Input lists in which `@EMPTY@` makes it fail.
  std::vector<std::string_view> listsWithNoHole;
  /// Outputs that cannot be tensor arrays while its inputs are tensors.
  std::vector<std::string_view> tensorOutputs;
  /// Attributes that it does not declare: those that must be of their type, and the others.
  std::vector<AttributeSchema> readAttributes;
  std::vector<std::string_view> unreadAttributes;
};

/// Nothing for an op that was not tried in that release.
std::optional<KernelNeeds> findKernelNeeds(const Release& release, std::string_view type);

}  // namespace proglint
