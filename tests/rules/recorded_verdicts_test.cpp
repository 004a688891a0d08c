// Replays what Paddle was seen to do. `python3 -m tests.conformance SUITE --record` writes the
// tables in testdata/recorded.
#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>

#include "load/load.h"
#include "load/load_error.h"
#include "ops/traits.h"
#include "support/contains.h"
#include "support/files.h"
#include "support/text.h"
#include "testing/catch.h"
#include "testing/paths.h"

namespace proglint::testing {
namespace {

std::string recordedText(const std::string& name) {
  return readFile(toPath(sourcePath("testdata/recorded/" + name)));
}

std::vector<std::vector<std::string_view>> rowsOfRecord(std::string_view text) {
  std::vector<std::vector<std::string_view>> rows;
  for (const std::string_view line : split(text, '\n')) {
    if (!line.empty()) rows.push_back(split(line, '\t'));
  }
  return rows;
}

bool loadsWithNoDefect(const std::string& text) {
  try {
    return loadProgram(text).defects.empty();
  } catch (const LoadError&) {
    return false;
  }
}

TEST_CASE("the PIR reader refuses what Paddle's refuses, and nothing else", "[recorded]") {
  const auto original = nlohmann::json::parse(recordedText("pir-reader.json"));
  const std::string table = recordedText("pir-reader.tsv");
  const auto rows = rowsOfRecord(table);
  REQUIRE(rows.size() > 500);
  for (const auto& row : rows) {
    nlohmann::json edit{{"op", row[1] == "-" ? "remove" : "replace"},
                        {"path", std::string(row[0])}};
    if (row[1] != "-") edit["value"] = nlohmann::json::parse(row[1]);
    INFO(row[0] << " " << row[1] << ": " << row[2]);
    CHECK(loadsWithNoDefect(original.patch(nlohmann::json::array({edit})).dump()) ==
          (row[2] == "loads"));
  }
}

TEST_CASE("traits agree with what ops were seen to do", "[recorded]") {
  const std::string table = recordedText("traits.tsv");
  const auto rows = rowsOfRecord(table);
  REQUIRE(rows.size() > 200);
  for (const auto& row : rows) {
    INFO(row[0] << " " << row[1] << " " << row[2]);
    const bool pir = contains(row[0], '.');
    const TraitSet traits = traitsOf(row[0], pir ? Format::Pir : Format::Protobuf);
    const bool writes = row[2] == "writes";
    CHECK(traits.has(Trait::Random) == (row[1] == "random"));
    // An op in place can leave the values as they were, and a ProgramDesc op writes over whichever
    // input it is given as an output.
    if (pir && writes) CHECK(traits.has(Trait::InPlace));
    if (traits.has(Trait::Optimizer)) CHECK(writes);
    CHECK(traits.has(Trait::SelfContained) !=
          (traits.has(Trait::InPlace) || traits.has(Trait::Optimizer) ||
           traits.has(Trait::SharesMemory)));
  }
}

TEST_CASE("an op with a trait about its values gave such values in Paddle", "[recorded]") {
  using enum Trait;
  const auto [trait, name] = GENERATE(table<Trait, std::string>({
      {Addition, "Addition"},
      {Subtraction, "Subtraction"},
      {MatrixProduct, "MatrixProduct"},
      {RunningSum, "RunningSum"},
      {CountsUp, "CountsUp"},
      {Compares, "Compares"},
      {FillsWithValue, "FillsWithValue"},
      {Reshapes, "Reshapes"},
      {KeepsElements, "KeepsElements"},
      {PicksElements, "PicksElements"},
  }));
  const std::string text = recordedText("traits.tsv");
  std::size_t compared = 0;
  for (const auto& row : rowsOfRecord(text)) {
    if (!traitsOf(row[0], contains(row[0], '.') ? Format::Pir : Format::Protobuf).has(trait))
      continue;
    INFO(row[0] << " " << name);
    CHECK(contains(split(row.at(3), ' '), name));
    ++compared;
  }
  INFO(name);
  CHECK(compared > 0);
}

constexpr auto kTraitNames = std::to_array<std::string_view>({
#define PROGLINT_TRAIT(name) #name,
#include "ops/traits.inc"
#undef PROGLINT_TRAIT
});

TEST_CASE("an op has a trait exactly if it showed it in Paddle's probe", "[recorded]") {
  const std::string text = recordedText("trait-probes.tsv");
  for (const auto& row : rowsOfRecord(text)) {
    INFO(row.at(1) << " " << row.at(2) << " " << row[0]);
    const auto* name = std::ranges::find(kTraitNames, row[0]);
    REQUIRE(name != kTraitNames.end());
    const TraitSet traits =
        traitsOf(row[1], contains(row[1], '.') ? Format::Pir : Format::Protobuf);
    CHECK(traits.has(static_cast<Trait>(name - kTraitNames.begin())) == (row[2] == "shows"));
  }
}

TEST_CASE("every trait has a probe, which one op passed and another failed", "[recorded]") {
  const std::string text = recordedText("trait-probes.tsv");
  const auto rows = rowsOfRecord(text);
  for (const std::string_view name : kTraitNames) {
    for (const std::string_view verdict : {"shows", "lacks"}) {
      INFO("no op " << verdict << " " << name << ": add a probe in tests/conformance/behaviour");
      CHECK(std::ranges::any_of(
          rows, [&](const auto& row) { return row[0] == name && row.at(2) == verdict; }));
    }
  }
}

}  // namespace
}  // namespace proglint::testing
