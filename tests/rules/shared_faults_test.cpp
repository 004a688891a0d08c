#include <algorithm>
#include <nlohmann/json.hpp>

#include "support/contains.h"
#include "support/text.h"
#include "testing/catch.h"
#include "testing/paths.h"
#include "testing/run_cli.h"

namespace proglint::testing {
namespace {

/// `row` has a case's folder, a command to run there, the answer, and words of which the finding
/// must have one.
void checkFaultRow(const std::vector<std::string>& row) {
  std::vector<std::string> arguments;
  for (const std::string_view word : split(row[1], ' ')) {
    arguments.push_back(word == "." ? sharedPath("faults/" + row[0]) : std::string(word));
  }
  arguments.insert(arguments.end(), {"--format", "json", "--no-listing"});
  const CliResult result = runCli(arguments);
  INFO(row[0] << ": " << row[1] << " expects " << row[2] << "\n" << result.out << result.err);
  REQUIRE(result.exitCode != 2);
  const auto report = result.json();
  if (isOneOf(row[2], {"clean", "quiet"})) {
    CHECK(result.exitCode == 0);
    if (row[2] == "quiet") CHECK(report["summary"]["warnings"] == 0);
    return;
  }
  const auto& findings = report["files"][0]["diagnostics"];
  CHECK(std::any_of(findings.begin(), findings.end(), [&](const nlohmann::json& found) {
    const auto isNamed = [&](std::string_view name) { return hasSubstring(found.dump(), name); };
    return (found["severity"] == "error" || found["severity"] == row[2]) &&
           std::ranges::any_of(split(row[3], '|'), isNamed);
  }));
}

TEST_CASE("every small fault and near miss gets its answer", "[shared][faults]") {
  if (!sharedIsPresent()) return;
  for (const auto& row : sharedTable("faults/CASES.tsv")) {
    DYNAMIC_SECTION(row[0]) { checkFaultRow(row); }
  }
}

}  // namespace
}  // namespace proglint::testing
