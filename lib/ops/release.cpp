#include "ops/release.h"

#include <algorithm>
#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <unordered_map>

#include "ops/releases.h"
#include "support/contains.h"
#include "support/sorted_rows.h"
#include "support/text.h"
#include "support/version.h"

namespace proglint {
namespace {

std::vector<Release> embeddedReleases() {
  std::vector<Release> found;
  for (const releases::File& file : releases::all()) {
    const auto path = split(file.name, '/');
    if (found.empty() || found.back().name != path.front()) {
      const auto numbers = split(path.front(), '.');
      const auto number = [&](std::size_t i) { return std::stoll(std::string(numbers[i])); };
      found.push_back({path.front(), number(0) * 1'000'000 + number(1) * 1000});
    }
    if (path.back() == "pir.tsv") found.back().pirTable = file.content;
    if (path.back() == "desc.tsv") found.back().descTable = file.content;
  }
  std::ranges::sort(found, {}, &Release::version);
  return found;
}

}  // namespace

std::span<const Release> allReleases() {
  static const std::vector<Release> kAll = embeddedReleases();
  return kAll;
}

std::vector<std::string> releaseNames() {
  std::vector<std::string> names;
  for (const Release& release : allReleases()) names.emplace_back(release.name);
  return names;
}

const Release* findRelease(std::string_view name) {
  name = withoutPatchNumber(name);
  const auto found = std::ranges::find(allReleases(), name, &Release::name);
  return found == allReleases().end() ? nullptr : &*found;
}

OpSet OpSet::of(const Program& program, const Release* chosen) {
  if (program.isPir()) {
    return chosen != nullptr && !chosen->pirTable.empty() ? OpSet(*chosen, true) : newestPir();
  }
  if (chosen != nullptr) return {*chosen, false};
  // The oldest release that is not older than the exporter, within the exporter's major version.
  const std::int64_t exporter = program.version.value_or(0) / 1000 * 1000;
  const Release* nearest = &allReleases().front();
  for (const Release& release : allReleases()) {
    if (nearest->version < exporter && release.majorVersion() <= exporter / 1'000'000) {
      nearest = &release;
    }
  }
  return {*nearest, false};
}

std::string_view OpSet::rows() const {
  return withoutLegend(pir_ ? release_->pirTable : release_->descTable);
}

const OpSchema* OpSet::find(std::string_view type) const {
  if (contains(type, '\t')) return nullptr;
  static std::mutex mutex;
  static std::map<std::pair<const Release*, bool>, std::unordered_map<std::string_view, OpSchema>>
      parsedBySet;
  const std::scoped_lock lock(mutex);
  auto& parsed = parsedBySet[{release_, pir_}];
  if (const auto known = parsed.find(type); known != parsed.end()) return &known->second;
  const std::optional<std::string_view> row = findSortedRow(rows(), type);
  if (!row) return nullptr;
  return &parsed.emplace(row->substr(0, type.size()), parseOpSchema(*row)).first->second;
}

std::vector<std::string_view> OpSet::types() const {
  std::vector<std::string_view> found;
  for (std::string_view left = rows(); !left.empty();) {
    std::string_view row = takeUntil(left, '\n');
    found.push_back(takeUntil(row, '\t'));
  }
  return found;
}

}  // namespace proglint
