#include <fmt/format.h>

#include <array>
#include <ostream>
#include <unordered_map>

#include "report/ci/reports.h"
#include "support/json_writer.h"
#include "support/stable_hash.h"
#include "support/text.h"

namespace proglint {

void writeGitlabReport(std::ostream& out, const Batch& batch) {
  constexpr std::array<std::string_view, 3> kGitlabSeverities{"info", "minor", "major"};
  std::string text;
  JsonWriter json(text);
  // GitLab keeps one finding of each fingerprint, and files of two configs can share one.
  std::unordered_map<std::string, std::size_t> uses;
  const auto write = [&](std::string_view rule, std::string_view description,
                         const std::string& fingerprint, std::string_view severity,
                         std::string_view path, std::int64_t line) {
    const std::size_t earlier = uses[fingerprint]++;
    json.newline().beginObject().field("check_name", rule);
    json.field("description", fmt::format("{}: {}", rule, printable(description)));
    json.field("fingerprint",
               earlier == 0 ? fingerprint : fmt::format("{}-{}", fingerprint, earlier));
    json.field("severity", severity).key("location").beginObject().field("path", path);
    json.key("lines").beginObject().field("begin", line).endObject().endObject().endObject();
  };
  json.beginArray();
  for (const UncheckedPath& unchecked : batch.unchecked) {
    const auto hash = StableHash().add(kUncheckedPath).add(unchecked.inRepository).value();
    write(kUncheckedPath, unchecked.message, fmt::format("{:016x}", hash), "blocker",
          unchecked.inRepository, 1);
  }
  for (const auto& [file, found] : mostSevereFirst(batch.files)) {
    const RepositoryLine where = inRepository(*file, *found);
    write(found->rule, describeInOneLine(*found), found->fingerprint,
          kGitlabSeverities[static_cast<std::size_t>(found->severity)], where.path, where.line);
  }
  json.endArray();
  out << text << '\n';
}

}  // namespace proglint
