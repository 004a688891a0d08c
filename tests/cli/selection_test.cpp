#include "gate_fixtures.h"
#include "support/contains.h"
#include "testing/catch.h"

namespace proglint::testing {
namespace {

TEST_CASE("the narrower of --select and --ignore wins", "[gate]") {
  GateProject project;
  project.write("m.pb", wastefulExport());
  const auto reports = [](std::vector<std::string> flags) {
    flags.emplace_back("m.pb");
    return contains(gateFindings(runCheck(flags)), "m.pb warning unused-input");
  };
  CHECK(reports({}));
  CHECK(reports({"--select", "flow, unused"}));
  CHECK(reports({"--select", "flow", "--select", "unused-input"}));
  CHECK(reports({"--ignore", "unused", "--select", "unused-input"}));
  CHECK(reports({"--select", "flow", "--require", "unused-input"}));
  CHECK_FALSE(reports({"--select", "flow"}));
  CHECK_FALSE(reports({"--select", "unused", "--ignore", "unused-input"}));
  CHECK_FALSE(reports({"--select", "unused", "--ignore", "unused"}));
}

TEST_CASE("a damaged or wrong file passes only if its rule is ignored by name", "[gate]") {
  GateProject project;
  project.write("cut.pb", cutExport());
  project.write("page.pb", "<html></html>");
  const Lines both{"cut.pb error corrupt-program", "page.pb error wrong-file-kind"};
  CHECK(gateFindings(runCheck({"cut.pb", "page.pb", "--select", "flow"})) == both);
  CHECK(gateFindings(runCheck({"cut.pb", "page.pb", "--ignore", "all"})) == both);
  CHECK(runCheck({"page.pb", "--ignore", "wrong-file-kind"}).exitCode == 0);
}

TEST_CASE("--fail-on moves the threshold and --require fails a skipped check", "[gate]") {
  GateProject project;
  project.write("m.pb", wastefulExport());
  CHECK(runCheck({"m.pb"}).exitCode == 0);
  CHECK(runCheck({"m.pb", "--fail-on", "warning"}).json()["summary"]["failed"] == true);
  CHECK(runCheck({"m.pb", "--fail-on", "note"}).exitCode == 1);

  project.write("w.pb", sketch("var x,y float32[4]\nvar w float32[4] persistable parameter\n"
                               "feed x 0\nelementwise_add X=x Y=w -> Out=y\nfetch y 0"));
  CHECK(runCheck({"w.pb"}).exitCode == 0);
  CHECK(runCheck({"w.pb", "--require", "weights"}).exitCode == 1);
  CHECK(runCheck({"w.pb", "--require", "weights", "--no-weights", "--ignore", "policy"}).exitCode ==
        1);
}

TEST_CASE("wrong usage is exit 2 with a message that helps", "[gate]") {
  GateProject project;
  project.write("m.pb", soundExport());
  const auto [flags, expected] = GENERATE(table<Lines, std::string>({
      {Lines{"--select", "unused-inptu"}, "did you mean `unused-input`?"},
      {Lines{"--selct", "flow"}, "did you mean `--select`?"},
      {Lines{"--target", "padle@2.6"}, "paddle@"},
      {Lines{"--report", "xml=a.xml"}, "the formats are"},
      {Lines{"--report", "json=m.pb"}, "m.pb is part of a model"},
      {Lines{"--write-baseline", "m.pb"}, "m.pb exists and is not a baseline"},
      {Lines{"--baseline", "none.json"}, "cannot read none.json"},
      {Lines{"--config", "none.toml"}, "cannot read none.toml"},
      {Lines{"--jobs", "-1"}, "--jobs"},
  }));
  Lines arguments = flags;
  arguments.emplace_back("m.pb");
  const CliResult result = runCheck(arguments);
  INFO(result.err);
  CHECK(result.exitCode == 2);
  CHECK(hasSubstring(result.err, expected));
  CHECK(result.out.empty());
  CHECK(readFile("m.pb") == soundExport());
}

TEST_CASE("a variable that --keep or --unpersist misspells is pointed out", "[gate]") {
  const CliResult result = runCli(
      {"check", "-", "--keep", "y", "--keep", "maks", "--unpersist", "nothing"}, wastefulExport());
  CHECK(result.exitCode == 0);
  CHECK(result.err ==
        "proglint: --keep: - has no variable `maks` in block 0; did you mean `mask`?\n"
        "proglint: --unpersist: - has no variable `nothing`\n");
}

}  // namespace
}  // namespace proglint::testing
