#include <nlohmann/json.hpp>

#include "rules/registry.h"
#include "support/contains.h"
#include "support/files.h"
#include "support/text.h"
#include "testing/catch.h"
#include "testing/paths.h"
#include "testing/run_cli.h"

namespace proglint::testing {
namespace {

TEST_CASE("docs/rules.md is what `proglint rules --format markdown` prints", "[rule-docs]") {
  const bool isCurrent = readFile(toPath(sourcePath("docs/rules.md"))) ==
                         runCli({"rules", "--format", "markdown"}).out;
  CHECK(isCurrent);
}

TEST_CASE("every rule is documented, within the terminal's width", "[rules]") {
  std::string shown = runCli({"rules"}).out;
  for (const Rule* rule : allRules()) {
    INFO(rule->name);
    for (const std::string_view text : {rule->summary, rule->why, rule->example, rule->remedy})
      CHECK(text.size() > 10);
    shown += runCli({"rules", std::string(rule->name)}).out;
  }
  for (const std::string_view line : split(shown, '\n')) CHECK(line.size() <= kTerminalWidth);
}

TEST_CASE("a group lists its rules, and a mistyped name gets a suggestion", "[rules]") {
  const auto listed = runCli({"rules", "file", "--format", "json"}).json()["rules"];
  REQUIRE(listed.size() == 3);
  CHECK(listed[0]["name"] == "corrupt-program");
  const CliResult mistyped = runCli({"rules", "dead-ops"});
  CHECK(mistyped.exitCode == 2);
  CHECK(hasSubstring(mistyped.err, "did you mean `dead-op`?"));
}

}  // namespace
}  // namespace proglint::testing
