#include <fmt/format.h>

#include <ostream>
#include <unordered_map>

#include "report/ci/reports.h"
#include "support/text.h"

namespace proglint {
namespace {

/// `text` is printable already, so it holds nothing that XML forbids.
std::string junitEscaped(std::string_view text) {
  std::string escaped;
  for (const char c : text) {
    const std::size_t special = std::string_view("&<>\"").find(c);
    constexpr std::string_view kEntities[] = {"&amp;", "&lt;", "&gt;", "&quot;"};
    escaped += special == std::string_view::npos ? std::string_view(&c, 1) : kEntities[special];
  }
  return escaped;
}

struct JunitCounts {
  std::size_t tests = 0;
  std::size_t failures = 0;
  std::size_t errors = 0;
  std::size_t skipped = 0;

  [[nodiscard]] std::string attributes() const {
    return fmt::format(R"(tests="{}" failures="{}" errors="{}" skipped="{}")", tests, failures,
                       errors, skipped);
  }
};

class JunitSuite {
 public:
  explicit JunitSuite(const FileReport& file)
      : path_(junitEscaped(printable(file.policy.names.inRepository))) {
    for (const Diagnostic& found : file.diagnostics)
      addFinding(found, file.isFailedBy(found.severity));
    if (file.diagnostics.empty()) addCase("proglint", "");
    for (const auto& [rule, reason, causes] : file.skipped) {
      ++counts.skipped;
      addCase(std::string(rule),
              fmt::format(R"(<skipped message="{}"/>)", junitEscaped(printable(reason))));
    }
  }

  explicit JunitSuite(const UncheckedPath& unchecked)
      : path_(junitEscaped(printable(unchecked.inRepository))) {
    ++counts.errors;
    addCase(std::string(kUncheckedPath), fmt::format(R"(<error message="{0}">{0}</error>)",
                                                     junitEscaped(printable(unchecked.message))));
  }

  [[nodiscard]] std::string xml() const {
    return fmt::format("  <testsuite name=\"{}\" {}>\n{}  </testsuite>\n", path_,
                       counts.attributes(), cases_);
  }

  JunitCounts counts;

 private:
  /// A finding below the threshold is a case that passes, so the report agrees with the exit code.
  void addFinding(const Diagnostic& found, bool fails) {
    const std::string place = formatPlace(found.place);
    const std::string name = fmt::format("{}{}{}", found.rule, place.empty() ? "" : " at ", place);
    const std::string_view severity = severityName(found.severity);
    const std::string file = found.path.empty() ? "" : printable(fileAndLine("", found)) + ": ";
    const std::string body =
        junitEscaped(fmt::format("{}: {}{}", severity, file, describeInFull(found)));
    if (!fails) return addCase(name, "<system-out>" + body + "</system-out>");
    ++counts.failures;
    addCase(name, fmt::format(R"(<failure type="{}" message="{}">{}</failure>)", severity,
                              junitEscaped(printable(found.message)), body));
  }

  void addCase(std::string name, std::string_view content) {
    // GitLab keeps one case of each name.
    if (const std::size_t count = ++names_[name]; count > 1) name += fmt::format(" ({})", count);
    ++counts.tests;
    cases_ +=
        fmt::format("    <testcase classname=\"{0}\" name=\"{1}\" file=\"{0}\">{2}</testcase>\n",
                    path_, name, content);
  }

  std::string path_;
  std::string cases_;
  std::unordered_map<std::string, std::size_t> names_;
};

}  // namespace

void writeJunitReport(std::ostream& out, const Batch& batch) {
  JunitCounts total;
  std::string suites;
  const auto add = [&](const JunitSuite& suite) {
    suites += suite.xml();
    total.tests += suite.counts.tests;
    total.failures += suite.counts.failures;
    total.skipped += suite.counts.skipped;
    total.errors += suite.counts.errors;
  };
  for (const UncheckedPath& unchecked : batch.unchecked) add(JunitSuite(unchecked));
  for (const FileReport& file : batch.files) add(JunitSuite(file));
  out << "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"proglint\" "
      << total.attributes() << ">\n"
      << suites << "</testsuites>\n";
}

}  // namespace proglint
