#include "gate_fixtures.h"
#include "support/contains.h"
#include "testing/catch.h"
#include "testing/sketch.h"

namespace proglint::testing {
namespace {

std::string storedBaseline() {
  return readFile(toPath(sourcePath("testdata/formats/baseline-1.json")));
}

CliResult checkAgainst(const std::string& baseline, const std::string& path) {
  return runCheck(
      {path, "--select", "unused-input", "--fail-on", "warning", "--baseline", baseline});
}

TEST_CASE("the stored baseline of version 1 still holds, however the path is typed", "[gate]") {
  GateProject project;
  const std::string absolute = project.write("a/m.pb", wastefulExport());
  const std::string baseline = project.write("known.json", storedBaseline());
  for (const std::string& path : Lines{"a/m.pb", "./a/m.pb", "a/../a/m.pb", "a", ".", absolute}) {
    INFO(path);
    CHECK(checkAgainst(baseline, path).json()["summary"]["baselined"] == 1);
  }
  project.write(GENERATE("proglint.toml", ".git/HEAD"), "");
  std::filesystem::current_path("a");
  CHECK(checkAgainst(baseline, "m.pb").exitCode == 0);
}

TEST_CASE("a warning of the first release stays hidden now that it is an error", "[gate]") {
  GateProject project;
  project.write("m.json", sketchPir(R"(
    data -> 1:float32[4] | name='x'
    custom_op.mine 1 -> 2:float32[4]
    fetch 2 -> 3:float32[4] | name='y' col=0)"));
  const auto check = [](const char* flag, Lines more = {}) {
    more.insert(more.end(), {"m.json", "--select", "unknown-op", flag, "known.json"});
    return runCheck(more).exitCode;
  };
  REQUIRE(check("--write-baseline") == 0);
  CHECK(check("--baseline", {"--target", "paddle@3.3:plain"}) == 1);

  std::string older = readFile("known.json");
  const std::string revision = R"("revision":2,)";
  REQUIRE(hasSubstring(older, revision));
  project.write("known.json", older.erase(older.find(revision), revision.size()));
  CHECK(check("--baseline", {"--target", "paddle@3.3:plain"}) == 0);
}

TEST_CASE("a baseline is written in the stored form, and only new findings then fail", "[gate]") {
  GateProject project;
  project.write("a/m.pb", wastefulExport());
  CHECK(runCheck({"a", "--select", "unused-input", "--fail-on", "warning", "--write-baseline",
                  "known.json"})
            .exitCode == 0);
  CHECK(readFile("known.json") == storedBaseline());

  project.write("a/m.pb", wastefulExport("sin X=x -> Out=x\n"));
  CHECK(checkAgainst("known.json", "a").exitCode == 0);
  project.write("a/m.pb", wastefulExport("relu X=x Mask=mask -> Out=x\n"));
  CHECK(gateFindings(checkAgainst("known.json", "a")) == Lines{"a/m.pb warning unused-input"});
  project.write("a/m.pb", soundExport());
  CHECK(hasSubstring(checkAgainst("known.json", "a").err, "1 finding that no longer occurs"));
}

TEST_CASE("a baseline does not hide a finding that has grown more severe", "[gate]") {
  GateProject project;
  project.write("a/m.pb", wastefulExport());
  project.write("known.json", storedBaseline());
  project.write("proglint.toml", "baseline = 'known.json'\nseverity.unused-input = 'error'");
  CHECK(runCheck({"a"}).exitCode == 1);
}

TEST_CASE("a baseline is sorted, and is kept when a path cannot be read", "[gate]") {
  GateProject project;
  for (const char* path : {"a.pb", "b.pb"}) project.write(path, cutExport());
  runCheck({"b.pb", "a.pb", "--write-baseline", "known.json"});
  const std::string written = readFile("known.json");
  CHECK(written.find("a.pb") < written.find("b.pb"));
  CHECK(runCheck({"a.pb", "absent.pb", "--write-baseline", "known.json"}).exitCode == 2);
  CHECK(readFile("known.json") == written);
}

TEST_CASE("a baseline saved on Windows is read, and a bad one is refused", "[gate]") {
  GateProject project;
  project.write("a/m.pb", wastefulExport());
  std::string windows = "\xEF\xBB\xBF";
  for (const char c : storedBaseline()) windows += c == '\n' ? "\r\n" : std::string(1, c);
  CHECK(checkAgainst(project.write("known.json", windows), "a").exitCode == 0);
  for (const auto& [content, cause] : std::vector<std::pair<std::string, std::string>>{
           {"[]", "it is not a baseline"},
           {R"({"proglint_baseline":2})", "up to version 1"},
           {R"({"proglint_baseline":1,"findings":[{}]})", "not found"},
           {"{\n<<<<<<< HEAD", "line 2"}}) {
    const CliResult result = checkAgainst(project.write("known.json", content), "a");
    INFO(result.err);
    CHECK(result.exitCode == 2);
    CHECK(hasSubstring(result.err, cause));
  }
}

}  // namespace
}  // namespace proglint::testing
