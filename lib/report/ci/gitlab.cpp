#include <fmt/format.h>

#include <array>
#include <ostream>
#include <unordered_map>

#include "report/ci/reports.h"
#include "support/json_writer.h"
#include "support/text.h"

namespace proglint {

void writeGitlabReport(std::ostream& out, std::span<const FileReport> files) {
  constexpr std::array<std::string_view, 3> kGitlabSeverities{"info", "minor", "major"};
  std::string text;
  JsonWriter json(text);
  // GitLab keeps one finding of each fingerprint, and files of two configs can share one.
  std::unordered_map<std::string_view, std::size_t> uses;
  json.beginArray();
  for (const auto& [file, found] : mostSevereFirst(files)) {
    const std::size_t earlier = uses[found->fingerprint]++;
    json.newline().beginObject().field("check_name", found->rule);
    json.field("description",
               fmt::format("{}: {}", found->rule, printable(describeInOneLine(*found))));
    json.field("fingerprint", earlier == 0 ? found->fingerprint
                                           : fmt::format("{}-{}", found->fingerprint, earlier));
    json.field("severity", kGitlabSeverities[static_cast<std::size_t>(found->severity)]);
    json.key("location").beginObject().field("path", file->names.inRepository);
    json.key("lines").beginObject().field("begin", lineInFile(*found));
    json.endObject().endObject().endObject();
  }
  json.endArray();
  out << text << '\n';
}

}  // namespace proglint
