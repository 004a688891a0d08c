#include "load/find/ranks.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <charconv>
#include <filesystem>
#include <map>
#include <optional>
#include <vector>

#include "support/contains.h"
#include "support/files.h"
#include "support/usage_error.h"

namespace proglint {
namespace {

constexpr std::string_view kDigits = "0123456789";
/// Longer numbers are dates or hashes.
constexpr std::size_t kMostRankDigits = 7;

struct NumberInPath {
  std::size_t start = 0;
  std::size_t length = 0;
  std::int64_t value = 0;
  bool followsRank = false;
  /// The 8 of `0_of_8`, or 0.
  std::int64_t total = 0;
};

bool endsInRank(std::string_view text) {
  if (text.find_last_of("_-.= ") + 1 == text.size() && !text.empty()) text.remove_suffix(1);
  constexpr std::string_view kWord = "rank";
  return text.size() >= kWord.size() &&
         std::ranges::equal(text.substr(text.size() - kWord.size()), kWord, {},
                            [](unsigned char letter) { return std::tolower(letter); });
}

bool saysOf(std::string_view text) { return isOneOf(text, {"of", "_of_", "-of-", "_of", "-of"}); }

/// The last comes first.
std::vector<NumberInPath> numbersInPath(std::string_view path) {
  std::vector<NumberInPath> numbers;
  for (std::size_t start = path.find_first_of(kDigits); start != std::string_view::npos;) {
    const std::size_t end = std::min(path.find_first_not_of(kDigits, start), path.size());
    NumberInPath number{start, end - start, 0, endsInRank(path.substr(0, start))};
    std::from_chars(path.data() + start, path.data() + end, number.value);
    const std::size_t gap = numbers.empty() ? start : numbers.back().start + numbers.back().length;
    if (number.length <= kMostRankDigits && saysOf(path.substr(gap, start - gap))) {
      numbers.back().total = number.value;
    } else if (number.length <= kMostRankDigits) {
      numbers.push_back(number);
    }
    start = path.find_first_of(kDigits, end);
  }
  std::ranges::reverse(numbers);
  return numbers;
}

/// Way 0 takes the last number after `rank`, and way n the nth number from the end.
std::optional<NumberInPath> rankInPath(std::string_view path, std::size_t way) {
  const std::vector<NumberInPath> numbers = numbersInPath(path);
  const auto named = std::ranges::find(numbers, true, &NumberInPath::followsRank);
  const std::size_t position = way == 0 ? named - numbers.begin() : way - 1;
  return position < numbers.size() ? std::optional(numbers[position]) : std::nullopt;
}

/// Why that way does not number the paths; empty if it does.
std::string whyNotNumbered(std::span<const std::string> paths, std::size_t way) {
  std::map<std::int64_t, std::string_view> seen;
  for (const std::string& path : paths) {
    const auto rank = rankInPath(path, way);
    if (!rank) return fmt::format("{} has no rank in its name", path);
    const auto [other, isNew] = seen.try_emplace(rank->value, path);
    if (!isNew) return fmt::format("{} and {} are both rank {}", other->second, path, rank->value);
  }
  return "";
}

[[noreturn]] void refuseNames(std::string_view why) {
  throw UsageError(fmt::format(
      "--job: {}; give one job, with names such as rank0.pdmodel or rank0/model.json", why));
}

std::size_t wayToNumber(std::span<const std::string> paths) {
  const bool allNamed =
      std::ranges::all_of(paths, [](const auto& path) { return rankInPath(path, 0).has_value(); });
  for (std::size_t way = 0; way <= numbersInPath(paths.front()).size(); ++way) {
    if (whyNotNumbered(paths, way).empty()) return way;
  }
  refuseNames(whyNotNumbered(paths, allNamed ? 0 : 1));
}

/// A search passes over a file that is no program, so the last rank could go unnoticed. Returns
/// what lies beside `path` under another rank's name, or nothing.
std::string siblingOf(const std::string& path, std::size_t way, std::int64_t rank) {
  const NumberInPath own = rankInPath(path, way).value_or(NumberInPath());
  const std::size_t end = own.start + own.length;
  const std::size_t width = path[own.start] == '0' ? own.length : 1;
  const std::string sibling = fmt::format("{}{:0{}}{}", path.substr(0, own.start), rank, width,
                                          path.substr(end, path.find('/', end) - end));
  std::error_code absent;
  return std::filesystem::exists(toPath(sibling), absent) ? sibling : "";
}

}  // namespace

Job findRanks(std::span<const std::string> mains, std::span<const std::string> startups) {
  Job job;
  const std::size_t way = wayToNumber(mains);
  const auto numberOf = [](const std::string& path, std::size_t how) {
    return rankInPath(path, how).value_or(NumberInPath()).value;
  };
  for (const std::string& path : mains) job.ranks.push_back({numberOf(path, way), path});
  for (const std::string& path : mains)
    job.statedSize = std::max(job.statedSize, rankInPath(path, way).value_or(NumberInPath()).total);
  std::ranges::sort(job.ranks, {}, &Job::Rank::number);
  std::size_t startupWay = way;
  if (!startups.empty() && !whyNotNumbered(startups, way).empty())
    startupWay = wayToNumber(startups);
  for (const std::string& path : startups) {
    const std::int64_t number = numberOf(path, startupWay);
    const auto rank = std::ranges::lower_bound(job.ranks, number, {}, &Job::Rank::number);
    if (rank != job.ranks.end() && rank->number == number) {
      rank->startupPath = path;
    } else {
      job.vacant.push_back({number, path});
    }
  }
  std::int64_t next = 0;
  while (next < std::ssize(job.ranks) && job.ranks[next].number == next) ++next;
  if (std::string sibling = siblingOf(job.ranks.front().path, way, next); !sibling.empty())
    job.vacant.push_back({next, std::move(sibling)});
  return job;
}

}  // namespace proglint
