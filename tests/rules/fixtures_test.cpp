// testdata/<rule>/ holds programs named error-*, warning-* and note-*, on which the rule must give
// that severity, and near misses named ok-*, on which it must be silent and nothing may give an
// error. In a file, "# at: block 0, op 3" is the place to expect and "# flags: ..." goes to
// `check`, with {} standing for the fixture's folder. A model with sidecars is a folder.
#include <algorithm>
#include <filesystem>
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

std::string directive(const std::string& content, const std::string& name) {
  const std::size_t marker = content.find("# " + name + ": ");
  if (marker == std::string::npos) return "";
  const std::size_t start = marker + name.size() + 4;
  return content.substr(start, content.find_first_of("\n\"", start) - start);
}

nlohmann::json diagnosticsOfFixture(const std::filesystem::path& file, const std::string& flags) {
  std::vector<std::string> arguments{"check", fromPath(file), "--format", "json", "--no-listing"};
  for (const std::string_view word : split(flags, ' ')) {
    if (word.starts_with("{}")) {
      arguments.push_back(fromPath(file.parent_path()).append(word.substr(2)));
    } else if (!word.empty()) {
      arguments.emplace_back(word);
    }
  }
  const CliResult result = runCli(arguments);
  INFO(result.err);
  REQUIRE(result.exitCode != 2);
  const nlohmann::json report = result.json();
  nlohmann::json all = nlohmann::json::array();
  for (const auto& one : report["files"])
    all.insert(all.end(), one["diagnostics"].begin(), one["diagnostics"].end());
  return all;
}

Place placeInJson(const nlohmann::json& found) {
  const auto index = [&](const char* key) {
    return found[key].is_null() ? std::nullopt : std::optional(found[key].get<std::uint32_t>());
  };
  return {index("block"), index("op")};
}

void checkFixture(const Rule& rule, const std::filesystem::path& file, std::string_view expected) {
  const std::string content = std::filesystem::is_directory(file) ? "" : readFile(file);
  const nlohmann::json diagnostics = diagnosticsOfFixture(file, directive(content, "flags"));
  INFO(fromPath(file) << "\n" << diagnostics.dump(1));
  int count = 0;
  for (const auto& found : diagnostics) {
    if (found["rule"] != rule.name) {
      CHECK(found["severity"] != "error");
      continue;
    }
    ++count;
    CHECK(found["severity"] == expected);
    CHECK_FALSE(found["help"].get<std::string>().empty());
    const std::string at = directive(content, "at");
    if (!at.empty()) CHECK(formatPlace(placeInJson(found)) == at);
  }
  CHECK(count == (expected == "ok" ? 0 : 1));
}

TEST_CASE("each rule's file is in the list, which goes group by group", "[fixtures]") {
  std::size_t files = 0;
  for (const auto& group : std::filesystem::directory_iterator(toPath(sourcePath("lib/rules")))) {
    if (!group.is_directory()) continue;
    for (const auto& file : std::filesystem::directory_iterator(group)) {
      if (file.path().extension() != ".cpp") continue;
      std::string name = fromPath(file.path().stem());
      std::ranges::replace(name, '_', '-');
      INFO(name);
      REQUIRE(findRule(name) != nullptr);
      CHECK(groupName(findRule(name)->group) == fromPath(group.path().filename()));
      ++files;
    }
  }
  CHECK(allRules().size() == files);
  CHECK(std::ranges::is_sorted(allRules(), {}, &Rule::group));
}

TEST_CASE("each rule fires once on its fixtures and is silent on its near misses", "[fixtures]") {
  for (const Rule* rule : allRules()) {
    // Only `proglint memory` gives it; see cli/judge_test.cpp.
    if (rule->name == "unknown-size") continue;
    // These take several programs; see job_rules_test.cpp.
    if (rule->group == Group::Job) continue;
    DYNAMIC_SECTION(rule->name) {
      const auto folder = toPath(sourcePath("testdata")) / rule->name;
      REQUIRE(std::filesystem::is_directory(folder));
      std::vector<std::string> seen;
      for (const auto& entry : std::filesystem::directory_iterator(folder)) {
        const std::string name = fromPath(entry.path().filename());
        const std::string expected = name.substr(0, name.find('-'));
        if (!isOneOf(expected, {"error", "warning", "note", "ok"}) || name.ends_with(".pdiparams"))
          continue;
        checkFixture(*rule, entry.path(), expected);
        seen.push_back(expected);
      }
      CHECK(contains(seen, severityName(rule->severity)));
      CHECK(contains(seen, "ok"));
    }
  }
}

}  // namespace
}  // namespace proglint::testing
