#include <algorithm>
#include <nlohmann/json.hpp>
#include <random>
#include <set>

#include "load/text_form.h"
#include "testing/catch.h"
#include "testing/paths.h"
#include "testing/random_program.h"
#include "testing/run_cli.h"

namespace proglint::testing {
namespace {

constexpr std::uint32_t kInvariantSeeds = 40;

/// Each finding and each free with its place, and with `suffix` taken off the names.
std::multiset<std::string> findingsAndFrees(const std::string& program,
                                            const std::string& suffix = "") {
  const auto file = runCli({"check", "-", "--format", "json"}, program).json()["files"][0];
  std::multiset<std::string> facts;
  for (const auto& found : file["diagnostics"]) {
    // A finding about many declarations stands at whichever comes first.
    const auto block = found["op"].is_null() ? nlohmann::json() : found["block"];
    facts.insert(nlohmann::json({found["rule"], found["severity"], block, found["op"]}).dump());
  }
  for (const auto& block : file["blocks"]) {
    for (const auto& op : block["ops"]) {
      for (const auto& freed : op["frees"]) {
        const auto name = freed.get<std::string>();
        facts.insert(nlohmann::json(
                         {block["index"], op["index"], name.substr(0, name.size() - suffix.size())})
                         .dump());
      }
    }
  }
  return facts;
}

TEST_CASE("findings and frees do not depend on names, declaration order or the file's form",
          "[invariants]") {
  for (std::uint32_t seed = 0; seed < kInvariantSeeds; ++seed) {
    INFO("seed " << seed);
    PlainProgram program = randomProgram(seed);
    const auto expected = findingsAndFrees(program.text());
    REQUIRE_FALSE(expected.empty());
    CHECK(findingsAndFrees(encodeTextForm(program.text()).encoded) == expected);
    CHECK(findingsAndFrees(program.text("_renamed.tmp_0"), "_renamed.tmp_0") == expected);
    std::mt19937 random(seed);
    for (auto& block : program.blocks)
      std::shuffle(block.variables.begin(), block.variables.end(), random);
    CHECK(findingsAndFrees(program.text()) == expected);
  }
}

TEST_CASE("a report does not depend on the number of threads", "[invariants]") {
  TempFolder folder;
  for (std::uint32_t seed = 0; seed < kInvariantSeeds; ++seed) {
    folder.write(std::to_string(seed) + ".pbtxt", randomProgram(seed).text());
  }
  const auto report = [&](const char* jobs) {
    return runCli({"check", folder.path(), "--format", "json", "--jobs", jobs});
  };
  const CliResult alone = report("1");
  REQUIRE(alone.json()["summary"]["files"] == kInvariantSeeds);
  CHECK(report("7").out == alone.out);
}

}  // namespace
}  // namespace proglint::testing
