#include "ops/kernel_memory.h"

#include <algorithm>
#include <array>
#include <map>
#include <string>

#include "ops/exceptions.h"
#include "ops/traits.h"
#include "support/indented_rows.h"
#include "support/sorted_rows.h"
#include "support/text.h"

namespace proglint {
namespace {

constexpr auto kHabitNames = std::to_array<std::string_view>(
    {"RenamesOperand", "ChoosesLayout", "KeepsLayout", "GivesPlainLayout", "Product", "Arithmetic",
     "Scaling", "Activation"});

void addEntry(KernelMemory& kernel, std::string_view entry) {
  if (const auto* name = std::ranges::find(kHabitNames, entry); name != kHabitNames.end()) {
    kernel.habits.set(static_cast<std::size_t>(name - kHabitNames.begin()));
    return;
  }
  for (std::string_view term : split(entry, '+')) {
    const std::int64_t times = std::stoll(std::string(takeUntil(term, '*')));
    kernel.workspace.push_back({times, term == "Out" ? "" : term});
  }
}

std::map<std::string_view, KernelMemory> readKernelMemory() {
  std::map<std::string_view, KernelMemory> kernels;
  forEachSubjectWord(exceptions::kernel_memory(), [&](std::string_view entry, std::string_view op) {
    addEntry(kernels[op], entry);
  });
  return kernels;
}

}  // namespace

KernelMemory kernelMemoryOf(const Op& op) {
  static const auto kKernels = readKernelMemory();
  const auto found = kKernels.find(plainName(op));
  return found == kKernels.end() || isInCustomDialect(op.type) ? KernelMemory() : found->second;
}

}  // namespace proglint
