#include <fmt/format.h>

#include <algorithm>
#include <random>

#include "gate_fixtures.h"
#include "load/desc/text_form.h"
#include "rules/registry.h"
#include "support/contains.h"
#include "testing/catch.h"
#include "testing/weights_files.h"

namespace proglint::testing {
namespace {

using Findings = std::vector<nlohmann::json>;

constexpr std::uint32_t kSeeds = 25;

/// Writes m.pdmodel and its weights: a chain of ops with waste, and with `errors` if so asked.
void writeRandomModel(GateProject& project, std::mt19937& random, bool errors) {
  std::string variables = "var x,v0 float32[4]\nvar w float32[4] persistable\n";
  std::string ops = "feed x 0\nelementwise_add X=x Y=w -> Out=v0\n";
  std::string weights = floatRecord({4}, {1, 2, 3, 4});
  constexpr int kSteps = 8;
  for (int step = 1; step <= kSteps; ++step) {
    variables += fmt::format("var v{} float32[4]\n", step);
    std::string type = "relu";
    std::string more;
    const auto fault = random() % (errors ? 8 : 5);
    if (fault < 2 || fault == 5) variables += fmt::format("var extra{} float32[4]\n", step);
    if (fault == 1) ops += fmt::format("cos X=v{} -> Out=extra{}\n", step - 1, step);
    if (fault == 2) more = fmt::format(" Mask=v{}", step - 1);
    if (fault == 3) {
      variables += fmt::format("var spare{} float32[4] persistable\n", step);
      weights += floatRecord({4}, {1, 2, 3, 4});
    }
    if (fault == 5 || fault == 6) {
      type = "elementwise_mul";
      more = fmt::format(" Y=extra{}", step);
    }
    if (fault == 7) type = "no_such_op";
    ops += fmt::format("{} X=v{}{} -> Out=v{}\n", type, step - 1, more, step);
  }
  ops += fmt::format("fetch v{} {}", kSteps, errors && random() % 3 == 0 ? 1 : 0);
  project.write("m.pdmodel", encodeTextForm(sketch(variables + ops)).encoded);
  project.write("m.pdiparams", weights);
  project.write("proglint.toml", "");
}

Findings findingsOf(Lines flags = {}) {
  flags.emplace_back("m.pdmodel");
  return runCheck(flags).json()["files"][0]["diagnostics"];
}

std::string suppressionOf(const nlohmann::json& found) {
  std::string text =
      fmt::format("[[suppressions]]\nreason = 'x'\nrules = {}\n", found["rule"].dump());
  if (!found["op_type"].is_null()) text += "op-types = " + found["op_type"].dump() + '\n';
  if (!found["variable"].is_null()) text += "variables = " + found["variable"].dump() + '\n';
  return text;
}

bool isAlike(const nlohmann::json& one, const nlohmann::json& other) {
  return one["rule"] == other["rule"] && one["op_type"] == other["op_type"] &&
         one["variable"] == other["variable"];
}

bool hasAlike(const Findings& all, const nlohmann::json& one) {
  return std::ranges::any_of(all, [&](const nlohmann::json& other) { return isAlike(one, other); });
}

TEST_CASE("a selection gives the full run's findings of its rules", "[judge]") {
  GateProject project;
  std::size_t compared = 0;
  for (std::uint32_t seed = 0; seed < kSeeds; ++seed) {
    INFO("seed " << seed);
    std::mt19937 random(seed);
    writeRandomModel(project, random, seed % 3 != 0);
    Lines selected{"denied-op"};
    for (const Rule* rule : allRules()) {
      if (random() % 2 == 0) selected.emplace_back(rule->name);
    }
    Lines flags;
    for (const std::string& rule : selected) flags.insert(flags.end(), {"--select", rule});
    Findings expected = findingsOf();
    std::erase_if(expected, [&](const nlohmann::json& found) {
      return !contains(selected, found["rule"].get<std::string>());
    });
    CHECK(findingsOf(flags) == expected);
    compared += expected.size();
  }
  CHECK(compared > kSeeds);
}

TEST_CASE("suppressing one finding removes that one only", "[judge]") {
  GateProject project;
  for (std::uint32_t seed = 0; seed < kSeeds; ++seed) {
    INFO("seed " << seed);
    std::mt19937 random(seed);
    writeRandomModel(project, random, seed % 3 != 0);
    Findings expected = findingsOf();
    REQUIRE_FALSE(expected.empty());
    const nlohmann::json hidden = expected[random() % expected.size()];
    project.write("proglint.toml", suppressionOf(hidden));
    std::erase_if(expected, [&](const nlohmann::json& found) { return isAlike(found, hidden); });
    CHECK(findingsOf() == expected);
  }
}

TEST_CASE("fix mends what is fixable, and leaves the rest and what is suppressed", "[judge]") {
  GateProject project;
  std::size_t mended = 0;
  std::size_t left = 0;
  for (std::uint32_t seed = 0; seed < 2 * kSeeds; ++seed) {
    INFO("seed " << seed);
    std::mt19937 random(seed);
    writeRandomModel(project, random, seed % 3 == 0);
    if (seed % 5 == 0) project.write("m.pdiparams", "");
    const Findings all = findingsOf();
    const nlohmann::json& hidden = all.at(random() % all.size());
    project.write("proglint.toml", suppressionOf(hidden));
    const Findings before = findingsOf(seed % 4 == 0 ? Lines{"--select", "unused"} : Lines{});
    REQUIRE(runCli({"fix", "m.pdmodel", "--in-place"}).exitCode == 0);
    const Findings after = findingsOf({"--isolated"});
    CHECK(hasAlike(after, hidden));
    for (const nlohmann::json& found : before) {
      INFO(found.dump());
      CHECK(hasAlike(after, found) != found["fixable"].get<bool>());
      ++(found["fixable"].get<bool>() ? mended : left);
    }
  }
  CHECK(mended > kSeeds);
  CHECK(left > kSeeds);
}

TEST_CASE("fix keeps the suppressed one of several feeds and parameters", "[judge]") {
  GateProject project;
  project.write(
      "m.pdmodel",
      encodeTextForm(sketch("var x,y,old,idle float32[1]\nvar a,b,w float32[1] persistable\n"
                            "feed x 0\nfeed old 1\nfeed idle 2\n"
                            "elementwise_add X=x Y=w -> Out=y\nfetch y 0"))
          .encoded);
  const std::string record = floatRecord({1}, {1});
  project.write("m.pdiparams", record + record + record);
  project.write("proglint.toml", "[[suppressions]]\nvariables = ['old', 'b']\nreason = 'callers'");
  REQUIRE(runCli({"fix", "m.pdmodel", "--in-place", "--remove-unused-feeds"}).exitCode == 0);
  Lines kept;
  for (const nlohmann::json& found : findingsOf({"--isolated"})) kept.push_back(found["variable"]);
  CHECK(kept == Lines{"b", "old"});
}

}  // namespace
}  // namespace proglint::testing
