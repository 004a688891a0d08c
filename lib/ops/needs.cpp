#include "ops/needs.h"

#include <algorithm>
#include <string>

#include "ops/releases.h"
#include "support/contains.h"
#include "support/sorted_rows.h"
#include "support/text.h"

namespace proglint {
namespace {

std::string_view needsRows(const Release& release) {
  static const std::vector<releases::File> kFiles = releases::all();
  const auto found =
      std::ranges::find(kFiles, std::string(release.name) + "/needs.tsv", &releases::File::name);
  return found == kFiles.end() ? std::string_view() : withoutLegend(found->content);
}

std::vector<std::string_view> takeWords(std::string_view& row) {
  const std::string_view words = takeUntil(row, '\t');
  return words == "-" ? std::vector<std::string_view>() : split(words, ' ');
}

}  // namespace

std::optional<KernelNeeds> findKernelNeeds(const Release& release, std::string_view type) {
  if (contains(type, '\t')) return std::nullopt;
  auto row = findSortedRow(needsRows(release), type);
  if (!row) return std::nullopt;
  takeUntil(*row, '\t');
  KernelNeeds needs;
  for (auto* column : {&needs.inputs, &needs.outputs, &needs.spareSlots, &needs.listsWithNoHole,
                       &needs.tensorOutputs}) {
    *column = takeWords(*row);
  }
  for (std::string_view word : takeWords(*row)) {
    const bool required = word.ends_with('!');
    const std::string_view name = takeUntil(word, ':');
    needs.readAttributes.push_back({name, attributeTypeNamed(takeUntil(word, '!')), required});
  }
  needs.unreadAttributes = takeWords(*row);
  return needs;
}

}  // namespace proglint
