#include "compare/saved_interface.h"
#include "config/workspace.h"
#include "gate_fixtures.h"
#include "ops/release.h"
#include "rules/registry.h"
#include "support/contains.h"
#include "targets/target.h"
#include "testing/catch.h"

namespace proglint::testing {
namespace {

TEST_CASE("the stored config of version 1 is still read", "[gate]") {
  const std::string folder = sourcePath("testdata/formats");
  Workspace workspace(folder + "/config-1.toml", false);
  const auto entry = workspace.lookUp(folder + "/m.pb");
  const Settings& top = *entry.settings;
  CHECK_FALSE(top.isOn(*findRule("unused-feed")));
  CHECK_FALSE(top.isOn(*findRule("bad-op-role")));
  CHECK(top.isOn(*findRule("read-before-write")));
  REQUIRE(top.required.size() == 1);
  CHECK(top.required[0].rules == std::vector{findRule("unused-input")});
  CHECK(top.severities.at(findRule("denied-op")) == Severity::Warning);
  CHECK(top.failOn == Severity::Warning);
  CHECK(top.release == findRelease("2.6"));
  CHECK(top.baselineFile == folder + "/baseline-1.json");
  CHECK(top.rules.savedInterface->path == folder + "/released.json");
  CHECK(top.rules.customOps == Lines{"my_op"});
  CHECK(top.rules.deniedOps == Lines{"sin"});
  REQUIRE(top.rules.targets.size() == 1);
  CHECK(top.rules.targets[0]->label == "paddle@2.6");
  CHECK(top.shapes == InputShapes{{"image.0", {8, 3, 224, 224}}});
  CHECK((top.batch == 8 && top.budget == 64 * 1024 * 1024));
  const Settings mobile = *workspace.lookUp(folder + "/mobile/a/m.pb").settings;
  CHECK((mobile.batch == 1 && mobile.budget == 4096 && mobile.rules.targets.empty()));
  CHECK(mobile.shapes == top.shapes);
  CHECK(workspace.excludes(folder + "/a/scratch/m.pb"));
  const Suppression& suppression = entry.config->suppressions.at(0);
  CHECK(suppression.coversPath("legacy/m.pb"));
  CHECK(suppression.coversFinding({.rule = "unused-input", .opType = "relu", .variable = "mask2"}));
}

TEST_CASE("the nearest config counts, and flags win over it", "[gate]") {
  GateProject project;
  project.write("proglint.toml",
                "denied-ops = ['sin']\n[[overrides]]\npaths = 'lab/**'\n"
                "severity = { policy = 'warning' }");
  project.write("own/proglint.toml", "");
  for (const char* path : {"m.pb", "lab/a/m.pb", "own/m.pb"}) project.write(path, soundExport());
  CHECK(gateFindings(runCheck({"."})) ==
        Lines{"lab/a/m.pb warning denied-op", "m.pb error denied-op"});
  CHECK(runCheck({".", "--isolated"}).exitCode == 0);
  CHECK(runCheck({".", "--config", "own/proglint.toml"}).exitCode == 0);
  CHECK(runCheck({"own", "--config", "proglint.toml"}).exitCode == 1);
  CHECK(runCheck({".", "--ignore", "denied-op"}).exitCode == 0);
  CHECK(runCli({"check", "-"}, soundExport()).exitCode == 1);
  CHECK(runCheck({TempFolder().write("elsewhere.pb", soundExport())}).exitCode == 1);
  std::filesystem::current_path("lab/a");
  CHECK(gateFindings(runCheck({"m.pb"})) == Lines{"m.pb warning denied-op"});
}

TEST_CASE("a config as Windows editors save it means the same", "[gate]") {
  GateProject project;
  project.write("proglint.toml",
                "\xEF\xBB\xBF"
                "denied-ops = ['sin']\r\nexclude = ['a\\old']\r\n");
  for (const char* path : {"a/m.pb", "a/old/m.pb"}) project.write(path, soundExport());
  CHECK(gateFindings(runCheck({"."})) == Lines{"a/m.pb error denied-op"});
}

TEST_CASE("an excluded file is checked when it is named, except by a hook", "[gate]") {
  GateProject project;
  project.write("proglint.toml", "exclude = ['broken']");
  project.write("broken/m.pb", cutExport());
  project.write("m.pb", soundExport());
  CHECK(checkedPaths(runCheck({"."})) == Lines{"m.pb"});
  CHECK(runCheck({"broken/m.pb"}).exitCode == 1);
  CHECK(runCheck({"broken/m.pb", "--skip-foreign"}).exitCode == 0);
}

TEST_CASE("custom ops are not unknown", "[gate]") {
  GateProject project;
  project.write("m.pb", sketch("var x,y float32[4]\nfeed x 0\nmy_op X=x -> Out=y\nfetch y 0"));
  CHECK(gateFindings(runCheck({"m.pb"})) == Lines{"m.pb error unknown-op"});
  project.write("proglint.toml", "custom-ops = ['my_op']");
  CHECK(gateFindings(runCheck({"m.pb"})).empty());
  project.write("m.pb", sketch("var x,y float32[4]\nfeed x 0\nmy_op_grad X=x -> Out=y\nfetch y 0"));
  CHECK(gateFindings(runCheck({"m.pb", "--select", "unknown-op,target", "--target", "paddle@2.6"}))
            .empty());
}

TEST_CASE("a bad config is refused with its line and the cause", "[gate]") {
  GateProject project;
  project.write("m.pb", soundExport());
  const auto [config, expected] = GENERATE(table<std::string, std::string>({
      {"\nfail_on = 'note'", ":2: unknown key `fail_on`; did you mean `fail-on`?"},
      {"[[overrides]]\npaths = 'a'\ntarget = 'x'",
       ":3: unknown key `target` in [[overrides]]; did"},
      {"ignore = [\n'flow',\n'dead-ops']",
       ":3: there is no rule or group `dead-ops`; did you mean"},
      {"[severity]\ndead-op = 'fatal'", ":2: `fatal` is not a severity"},
      {"select = 3", ":1: `select` needs a text"},
      {"batch = 0", ":1: `batch` needs whole numbers of at least 1"},
      {"[shapes]\nx.0 = [1]", ":2: a shape is a list, and a name with a dot needs quotes"},
      {"targets = ['paddle@0.1']", "paddle@2.6"},
      {"[overrides]\npaths = 'a'", "write [[overrides]]"},
      {"[[overrides]]\nbatch = 1", ":1: an override needs `paths`"},
      {"\n[[suppressions]]\nrules = 'dead-op'", ":2: a suppression needs a `reason`"},
      {"[[suppressions]]\nreason = 'why not'", ":1: a suppression needs `rules`"},
      {"version = 2\nnew-key = 1", ":1: this proglint reads configs up to version 1"},
      {"\nselect = [", ":2: not valid TOML"},
      {std::string(2000, '.'), ":1: a line may have at most 1000 dots"},
      {std::string(std::size_t{2} << 20U, '\n'), "at most 1 MiB"},
  }));
  project.write("proglint.toml", config);
  const CliResult result = runCheck({"m.pb"});
  INFO(result.err);
  CHECK(result.exitCode == 2);
  CHECK(result.err.starts_with("proglint: proglint.toml:"));
  CHECK(hasSubstring(result.err, expected));
}

TEST_CASE("a suppression must fit in every list that it has", "[gate]") {
  GateProject project;
  project.write("a/m.pb", wastefulExport());
  const auto suppresses = [&](const std::string& lists) {
    project.write("proglint.toml", "[[suppressions]]\nreason = 'known'\n" + lists);
    return !contains(gateFindings(runCheck({"a/m.pb"})), "a/m.pb warning unused-input");
  };
  CHECK(suppresses("rules = 'unused'"));
  CHECK(suppresses("paths = 'a'"));
  CHECK(suppresses("op-types = ['sin', 'relu']\nvariables = 'm*'"));
  CHECK_FALSE(suppresses("rules = 'flow'"));
  CHECK_FALSE(suppresses("rules = 'unused'\npaths = 'b'"));
  CHECK_FALSE(suppresses("op-types = 'relu'\nvariables = 'x'"));

  project.write("a/m.pb", cutExport());
  project.write("proglint.toml", "[[suppressions]]\nreason = 'known'\npaths = 'a'");
  CHECK(runCheck({"a/m.pb"}).exitCode == 1);
}

TEST_CASE("a suppression is stale only if the run could have shown its use", "[gate]") {
  GateProject project;
  project.write("proglint.toml", "[[suppressions]]\nrules = 'unused-input'\nreason = 'known'");
  project.write("a.pb", soundExport());
  project.write("b.pb", wastefulExport());
  const std::string stale = "a.pb warning stale-suppression";
  CHECK_FALSE(contains(gateFindings(runCheck({"."})), stale));
  CHECK(runCheck({"."}).json()["summary"]["suppressed"] == 1);
  const CliResult part = runCheck({"a.pb"});
  CHECK(gateFindings(part).empty());
  CHECK(hasSubstring(part.err, "proglint.toml:1: this suppression matched nothing"));

  project.write("b.pb", soundExport());
  CHECK(gateFindings(runCheck({"."})) == Lines{stale});
  CHECK(gateFindings(runCheck({".", "--ignore", "unused"})).empty());
  project.write("proglint.toml", "[[suppressions]]\npaths = 'gone/*'\nreason = 'known'");
  CHECK(gateFindings(runCheck({"."})) == Lines{stale});
}

}  // namespace
}  // namespace proglint::testing
