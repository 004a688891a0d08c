#include <filesystem>
#include <map>
#include <nlohmann/json.hpp>

#include "support/files.h"
#include "testing/catch.h"
#include "testing/paths.h"
#include "testing/run_cli.h"

namespace proglint::testing {
namespace {

constexpr std::size_t kOpsColumn = 10;

/// The manifest without the weights files.
std::vector<std::vector<std::string>> corpusRows() {
  auto rows = sharedTable("corpus/MANIFEST.tsv");
  std::erase_if(
      rows, [](const auto& row) { return row[kOpsColumn].empty() && !row[0].starts_with("bad-"); });
  return rows;
}

/// The program of every folder of the corpus and the cases, by the folder's name.
std::map<std::string, std::string> sharedPrograms() {
  std::map<std::string, std::string> programs;
  for (const auto& row : corpusRows())
    programs[row[0]] = sharedPath("corpus/" + row[0] + "/" + row[1]);
  for (const auto& row : sharedTable("cases/CASES.tsv"))
    programs[row[0]] = sharedPath("cases/" + row[0] + "/" + row[1]);
  return programs;
}

TEST_CASE("frees equal Paddle's in every golden file", "[shared][golden]") {
  if (!sharedIsPresent()) return;
  const auto programs = sharedPrograms();
  for (const auto& entry : std::filesystem::directory_iterator(toPath(sharedPath("golden")))) {
    if (entry.path().extension() != ".json") continue;
    const auto golden = nlohmann::json::parse(readFile(entry.path()));
    const std::string& path = programs.at(fromPath(entry.path().stem()));
    const auto file =
        runCli({"check", path, "--format", "json", "--no-weights"}).json()["files"][0];
    INFO(path);
    if (file["format"] != "pir") CHECK(file["blocks"].size() == golden["frees"].size());
    for (std::size_t block = 0; block < golden["frees"].size(); ++block) {
      auto frees = nlohmann::json::array();
      for (const auto& op : file["blocks"].at(block)["ops"]) frees.push_back(op["frees"]);
      INFO("block " << block);
      CHECK(nlohmann::json::diff(frees, golden["frees"][block]).dump() == "[]");
    }
  }
}

TEST_CASE("as many values are freed inside regions as Paddle frees", "[shared][golden]") {
  if (!sharedIsPresent()) return;
  const auto programs = sharedPrograms();
  for (const auto& row : sharedTable("golden/regions.tsv")) {
    const auto report = runCli({"check", programs.at(row[0]), "--format", "json"}).json();
    const auto& op =
        report["files"][0]["blocks"].at(std::stoul(row[1]))["ops"].at(std::stoul(row[2]));
    INFO(row[0] << " block " << row[1] << ": " << op.dump());
    CHECK(op["frees"].size() == std::stoul(row[4]));
  }
}

TEST_CASE("no published program that Paddle loads gets an error", "[shared][corpus]") {
  if (!sharedIsPresent()) return;
  for (const auto& row : corpusRows()) {
    if (!std::filesystem::exists(toPath(sharedPath("golden/" + row[0] + ".json")))) continue;
    const CliResult result = runCli({"check", sharedPath("corpus/" + row[0] + "/" + row[1]),
                                     "--no-weights", "--format", "concise"});
    INFO(result.out);
    CHECK(result.exitCode == 0);
  }
}

TEST_CASE("every published program is listed whole, and every wrong file is named",
          "[shared][corpus]") {
  if (!sharedIsPresent()) return;
  const std::map<std::string, std::string> kindByPrefix{{"bad-lfs", "git-lfs-pointer"},
                                                        {"bad-lit", "paddle-lite"},
                                                        {"bad-pic", "pickle"},
                                                        {"bad-ten", "tensorflow"}};
  for (const auto& row : corpusRows()) {
    const std::string path = sharedPath("corpus/" + row[0] + "/" + row[1]);
    const auto file = runCli({"check", path, "--format", "json"}).json()["files"][0];
    INFO(path);
    if (row[0].starts_with("bad-")) {
      CHECK(file["diagnostics"].at(0)["data"]["kind"] == kindByPrefix.at(row[0].substr(0, 7)));
      continue;
    }
    std::size_t ops = 0;
    for (const auto& block : file["blocks"]) ops += block["ops"].size();
    CHECK(std::to_string(ops) == row[kOpsColumn]);
  }
}

}  // namespace
}  // namespace proglint::testing
