#include <fmt/format.h>

#include <ostream>

#include "report/ci/reports.h"
#include "support/contains.h"
#include "support/text.h"

namespace proglint {
namespace {

std::string percentEscaped(std::string_view text, std::string_view special) {
  std::string escaped;
  for (const char c : text) {
    escaped += contains(special, c) ? fmt::format("%{:02X}", static_cast<unsigned char>(c))
                                    : std::string(1, c);
  }
  return escaped;
}

}  // namespace

void writeGithubReport(std::ostream& out, const Batch& batch) {
  for (const UncheckedPath& unchecked : batch.unchecked) {
    out << fmt::format("::error file={},line=1,title=proglint ({})::{}\n",
                       percentEscaped(printable(unchecked.inRepository), "%:,"), kUncheckedPath,
                       percentEscaped(printable(unchecked.message), "%"));
  }
  // GitHub shows ten annotations of each level in a step.
  for (const auto& [file, found] : mostSevereFirst(batch.files)) {
    const RepositoryLine where = inRepository(*file, *found);
    const std::string path = printable(where.path);
    // The log shows the message alone, so it repeats the path.
    const std::string message = fmt::format("{}: {}", path, describeInFull(*found));
    out << fmt::format("::{} file={},line={},title=proglint ({})::{}\n",
                       found->severity == Severity::Note ? "notice" : severityName(found->severity),
                       percentEscaped(path, "%:,"), where.line, found->rule,
                       percentEscaped(message, "%\n"));
  }
}

}  // namespace proglint
