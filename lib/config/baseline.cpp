#include "config/baseline.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>
#include <utility>

#include "support/contains.h"
#include "support/files.h"
#include "support/json_writer.h"
#include "support/usage_error.h"

namespace proglint {
namespace {

constexpr const char* kBaselineVersionKey = "proglint_baseline";
constexpr int kBaselineVersion = 1;
constexpr std::size_t kMaxBaselineBytes = std::size_t{256} << 20U;

/// Marks a warning of the kinds below with the revision that its writer had.
constexpr const char* kRevisionKey = "revision";

/// Earlier releases gave a warning for some findings that are now errors, and an entry that they
/// wrote for one goes on hiding it. This is the last revision that raised some of the entry's kind,
/// or 1.
int revisionOf(const BaselineEntry& entry) {
  struct Raised {
    std::string_view rule;
    std::string_view words;
    int revision;
  };
  constexpr auto kRaised = std::to_array<Raised>({
      {"bad-attribute", "_grad is", 3},
      {"bad-block-reference", "has parent", 3},
      {"dtype-conflict", "is declared as", 3},
      {"dtype-conflict", "needs integers", 3},
      {"read-before-write", "matmul", 2},
      {"read-before-write", "sum reads", 3},
      {"shape-conflict", "is declared as", 3},
      {"unknown-op", "has no op `custom_op.", 2},
      {"unknown-op", "has no op `dist_op.", 2},
      {"weights-mismatch", "is declared in a sub-block", 2},
  });
  const auto* found = std::ranges::find_if(kRaised, [&](const Raised& kind) {
    return entry.rule == kind.rule && hasSubstring(entry.message, kind.words);
  });
  return entry.severity == Severity::Warning && found != kRaised.end() ? found->revision : 1;
}

std::vector<BaselineEntry> baselineEntriesOf(const nlohmann::json& document) {
  if (!document.contains(kBaselineVersionKey)) {
    throw UsageError("it is not a baseline; write one with --write-baseline");
  }
  if (document.at(kBaselineVersionKey).get<std::int64_t>() > kBaselineVersion) {
    throw UsageError(fmt::format(
        "this proglint reads baselines up to version {}; install a newer one", kBaselineVersion));
  }
  std::vector<BaselineEntry> entries;
  for (const auto& found : document.at("findings").get_ref<const nlohmann::json::array_t&>()) {
    const auto text = [&](const char* key) { return found.at(key).get<std::string>(); };
    const auto severity = severityNamed(text("severity"));
    if (!severity) throw UsageError(fmt::format("`{}` is not a severity", text("severity")));
    const std::string message = found.value("message", "");
    BaselineEntry entry{text("path"), text("rule"), text("fingerprint"), *severity, message};
    if (found.value(kRevisionKey, 1) < revisionOf(entry)) entry.severity = Severity::Error;
    entries.push_back(std::move(entry));
  }
  return entries;
}

}  // namespace

std::vector<BaselineEntry> readBaseline(const std::string& file) {
  const std::string text = readFile(toPath(file), kMaxBaselineBytes + 1);
  const auto refusal = [&](std::string_view cause) {
    return UsageError(fmt::format("cannot use the baseline {}: {}", file, cause));
  };
  if (text.size() > kMaxBaselineBytes) throw refusal("it has more than 256 MiB");
  try {
    return baselineEntriesOf(nlohmann::json::parse(text));
  } catch (const UsageError& error) {
    throw refusal(error.what());
  } catch (const nlohmann::json::exception& error) {
    const std::string_view afterCode = error.what();
    throw refusal(afterCode.substr(afterCode.find(' ') + 1));
  }
}

std::string formatBaseline(std::vector<BaselineEntry> entries) {
  std::ranges::sort(entries);
  std::string text;
  JsonWriter json(text);
  json.beginObject().field(kBaselineVersionKey, kBaselineVersion).key("findings").beginArray();
  for (const BaselineEntry& entry : entries) {
    json.newline().beginObject().field("path", entry.path).field("rule", entry.rule);
    json.field("fingerprint", entry.fingerprint).field("severity", severityName(entry.severity));
    if (revisionOf(entry) > 1) json.field(kRevisionKey, revisionOf(entry));
    json.field("message", entry.message).endObject();
  }
  return text + "\n]}\n";
}

bool looksLikeBaseline(std::string_view head) { return hasSubstring(head, kBaselineVersionKey); }

}  // namespace proglint
