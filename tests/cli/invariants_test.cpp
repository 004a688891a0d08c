#include <algorithm>
#include <functional>
#include <nlohmann/json.hpp>
#include <random>
#include <set>

#include "load/desc/text_form.h"
#include "support/contains.h"
#include "testing/catch.h"
#include "testing/fuzz_targets.h"
#include "testing/paths.h"
#include "testing/random_program.h"
#include "testing/run_cli.h"

namespace proglint::testing {
namespace {

constexpr std::uint32_t kInvariantSeeds = 40;

/// Each finding and each free with its place. `original` undoes a change of names.
std::multiset<std::string> findingsAndFrees(
    const std::string& program,
    const std::function<std::string(std::string)>& original = std::identity()) {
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
        facts.insert(nlohmann::json({block["index"], op["index"], original(name)}).dump());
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
    const auto original = [](const std::string& name) { return name.substr(0, name.find("_new")); };
    CHECK(findingsAndFrees(program.text("_new.tmp_0"), original) == expected);
    std::mt19937 random(seed);
    for (auto& block : program.blocks)
      std::shuffle(block.variables.begin(), block.variables.end(), random);
    CHECK(findingsAndFrees(program.text()) == expected);
  }
}

/// Gives value N the number 1000 + N, or -1000 + N to a block's argument, and turns the keys round.
// NOLINTNEXTLINE(misc-no-recursion): the fixtures are shallow.
nlohmann::ordered_json renumbered(const nlohmann::json& node) {
  if (!node.is_structured()) return node;
  auto copy = node.is_array() ? nlohmann::ordered_json::array() : nlohmann::ordered_json::object();
  if (node.is_array()) {
    for (const auto& element : node) copy.push_back(renumbered(element));
    return copy;
  }
  for (auto member = node.rbegin(); member != node.rend(); ++member) {
    const bool isValue = isOneOf(member.key(), {"%", "#"}) && member->is_number() && *member != 0;
    const std::int64_t number = isValue ? member->get<std::int64_t>() : 0;
    copy[member.key()] = isValue ? nlohmann::ordered_json(number + (number > 0 ? 1000 : -1000))
                                 : renumbered(*member);
  }
  return copy;
}

TEST_CASE("PIR's findings and frees do not depend on numbers, key order or layout",
          "[invariants]") {
  std::size_t compared = 0;
  for (std::uint32_t seed = 0; seed < kInvariantSeeds; ++seed) {
    std::mt19937 random(seed);
    std::string choices(100, '\1');
    std::generate(choices.begin() + 1, choices.end(), [&] { return static_cast<char>(random()); });
    const std::string program = strangeProgram(choices);
    INFO(program);
    const auto expected = findingsAndFrees(program);
    compared += expected.size();
    const auto original = [](const std::string& name) {
      return "%" + std::to_string(std::stoi(name.substr(1)) % 1000);
    };
    CHECK(findingsAndFrees(renumbered(nlohmann::json::parse(program)).dump(2), original) ==
          expected);
  }
  CHECK(compared > kInvariantSeeds);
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
