#include <fmt/format.h>

#include <filesystem>
#include <nlohmann/json.hpp>

#include "support/contains.h"
#include "support/files.h"
#include "support/text.h"
#include "testing/catch.h"
#include "testing/json_schema.h"
#include "testing/paths.h"
#include "testing/run_cli.h"
#include "testing/sketch.h"

namespace proglint::testing {
namespace {

std::string maskedRelu(std::string_view mask = "mask") {
  return sketch(fmt::format(R"(
      var x,y,{0} float32[256,256]
      feed x 0
      sigmoid X=x -> Out={0} | op_role=0
      relu X=x Mask={0} -> Out=y | op_role=256
      fetch y 0)",
                            mask));
}

TEST_CASE("text lists every op and free, then the findings, then a summary", "[output]") {
  const CliResult result = runCli({"check", "-"}, maskedRelu());
  CHECK(result.exitCode == 0);
  CHECK(result.out == R"(-: inference program, 1 block, 4 ops

block 0
  #  op       role          frees
  0  feed
  1  sigmoid  forward
  2  relu     forward+loss  mask, x
  3  fetch                  y

warning[unused-input]: relu never reads its input Mask
  --> -, block 0, op 2
  `mask` (256 KiB) stays in memory until this op, for no purpose.
  help: remove the input from the op; `proglint fix` does it

1 file checked: 0 errors, 1 warning; 3 variables freed
)");
  CHECK(runCli({"check", "-", "--format", "concise"}, maskedRelu()).out ==
        "-: block 0, op 2: warning[unused-input]: relu never reads its input Mask\n");
}

TEST_CASE("an op that frees forty variables stays within the terminal", "[output]") {
  std::string names = "a_name_that_is_far_too_long_for_the_column_in_which_the_frees_are_shown";
  for (int i = 1; i < 40; ++i) names += fmt::format(",batch_norm_{}.tmp_2@GRAD", i);
  const std::string out =
      runCli({"check", "-"},
             sketch(fmt::format("var {0},y float32[1]\nsum X={0} -> Out=y | op_role=1", names)))
          .out;
  for (const std::string_view line : split(out, '\n')) CHECK(line.size() <= kTerminalWidth);
  for (const std::string_view name : split(names, ',')) CHECK(hasSubstring(out, name));
}

TEST_CASE("colour is off in a pipe unless asked for", "[output]") {
  CHECK_FALSE(hasSubstring(runCli({"check", "-"}, maskedRelu()).out, "\x1b"));
  CHECK(hasSubstring(runCli({"check", "-", "--color", "always"}, maskedRelu()).out,
                     "\x1b[1;33mwarning"));
}

TEST_CASE("a name cannot start a line or steer the terminal", "[output]") {
  const std::string out = runCli({"check", "-"}, maskedRelu(R"(a\nerror\033[2J)")).out;
  CHECK(hasSubstring(out, R"(a\nerror\x1b[2J)"));
  CHECK_FALSE(hasSubstring(out, "\nerror"));
  CHECK_FALSE(hasSubstring(out, "\x1b"));
}

TEST_CASE("many findings of one kind are folded in text and not in JSON", "[output]") {
  std::string notation = "var x,y float32[1]\n";
  for (int i = 0; i < 12; ++i) notation += "relu X=x Mask=y -> Out=x\n";
  CHECK(hasSubstring(runCli({"check", "-"}, sketch(notation)).out, "11 more of this kind"));
  CHECK(findingsIn(sketch(notation), "unused-input").size() == 12);
}

TEST_CASE("a wrong file is a finding, and the other files are still checked", "[output]") {
  TempFolder folder;
  const CliResult result = runCli({"check", folder.write("a.pb", "<html>"),
                                   folder.write("b.pb", maskedRelu()), "--format", "json"});
  CHECK(result.exitCode == 1);
  const auto files = result.json()["files"];
  CHECK(files[0]["format"].is_null());
  CHECK(files[0]["diagnostics"][0]["rule"] == "wrong-file-kind");
  CHECK(files[1]["blocks"][0]["ops"][2]["frees"] == nlohmann::json::array({"mask", "x"}));
  CHECK(files[1]["diagnostics"][0]["data"]["bytes"] == 256 * 256 * 4);

  const CliResult missing = runCli({"check", folder.path("none.pb")});
  CHECK(missing.exitCode == 2);
  CHECK(hasSubstring(missing.err, "none.pb"));
}

TEST_CASE("the JSON of every fixture follows the schema", "[output]") {
  std::vector<std::string> arguments{"check", "--format", "json"};
  for (const auto& entry :
       std::filesystem::recursive_directory_iterator(toPath(sourcePath("testdata")))) {
    const std::string name = fromPath(entry.path().filename());
    if (name.starts_with("error-") || name.starts_with("warning-"))
      arguments.push_back(fromPath(entry.path()));
  }
  const CliResult result = runCli(arguments);
  REQUIRE(result.exitCode == 1);
  CHECK(schemaViolations(result.out, "docs/schemas/check.schema.json").empty());
  CHECK_FALSE(
      schemaViolations(R"({"schema_version":1})", "docs/schemas/check.schema.json").empty());
}

}  // namespace
}  // namespace proglint::testing
