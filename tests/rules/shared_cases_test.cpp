#include <nlohmann/json.hpp>

#include "testing/catch.h"
#include "testing/paths.h"
#include "testing/run_cli.h"

namespace proglint::testing {
namespace {

struct SeededCase {
  explicit SeededCase(const std::vector<std::string>& row)
      : path(sharedPath("cases/" + row[0] + "/" + row[1])),
        rule(row[3]),
        severity(row[4]),
        block(row[5]),
        op(row[6]),
        variable(row[7]) {}

  [[nodiscard]] bool matches(const nlohmann::json& found) const {
    const auto agrees = [](const std::string& wanted, const nlohmann::json& value) {
      return wanted == "-" ||
             wanted == (value.is_string() ? value.get<std::string>() : value.dump());
    };
    return found["rule"] == rule && found["severity"] == severity &&
           agrees(block, found["block"]) && agrees(op, found["op"]) &&
           agrees(variable, found["variable"]);
  }

  std::string path, rule, severity, block, op, variable;
};

TEST_CASE("every seeded fault is found at its place, and no valid case gets an error",
          "[shared][cases]") {
  if (!sharedIsPresent()) return;
  for (const auto& row : sharedTable("cases/CASES.tsv")) {
    const SeededCase seeded(row);

    const auto report = runCli({"check", seeded.path, "--format", "json", "--no-listing"}).json();
    const auto& diagnostics = report["files"][0]["diagnostics"];
    INFO(seeded.path << "\n" << runCli({"check", seeded.path, "--format", "concise"}).out);
    if (seeded.rule != "-") {
      CHECK(std::any_of(diagnostics.begin(), diagnostics.end(),
                        [&](const auto& found) { return seeded.matches(found); }));
    }
    if (seeded.severity != "error") CHECK(report["summary"]["errors"] == 0);
  }
}

}  // namespace
}  // namespace proglint::testing
