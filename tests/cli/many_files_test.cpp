#include "gate_fixtures.h"
#include "support/contains.h"
#include "testing/catch.h"

namespace proglint::testing {
namespace {

constexpr std::string_view kForeignGraph = "node {\n  name: \"x\"\n  op: \"Placeholder\"\n}\n";

TEST_CASE("a folder yields programs by content or by name", "[gate]") {
  GateProject project;
  project.write("b/any.name", soundExport());
  project.write("a/empty.pdmodel", "");
  project.write("a/deep/__model__", "<html>");
  project.write("a/net.json", "{}");
  project.write("a/net.pdiparams", "");
  for (const char* other : {"package.json", "a/._empty.pdmodel"}) project.write(other, "{}");
  project.write("graph.pbtxt", kForeignGraph);
  project.write(".git/lfs/objects/ab", soundExport());
#ifndef _WIN32
  std::filesystem::create_directory_symlink("..", "a/loop");
  std::filesystem::create_symlink("self", "self");
#endif
  const Lines expected{"a/deep/__model__", "a/empty.pdmodel", "a/net.json", "b/any.name"};
  CHECK(checkedPaths(runCheck({"."})) == expected);
  CHECK(checkedPaths(runCheck({"a/", "./a/net.json", "b", "b"})) == expected);
  CHECK(runCheck({"."}).exitCode == 1);
}

TEST_CASE("finding no program is exit 2, except in a hook", "[gate]") {
  GateProject project;
  project.write("docs/package.json", "{}");
  const CliResult plain = runCheck({"docs"});
  CHECK(plain.exitCode == 2);
  CHECK(plain.err == "proglint: no Paddle program found in docs\n");
  const CliResult hook = runCheck({"docs", "--skip-foreign"}, "gitlab");
  CHECK(hook.exitCode == 0);
  CHECK(hook.out == "[]\n");
}

TEST_CASE("--skip-foreign passes over other tools' files but not over damaged ones", "[gate]") {
  GateProject project;
  project.write("package.json", "{}");
  project.write("graph.pbtxt", kForeignGraph);
  project.write("cut.pb", cutExport());
  project.write("lfs.pdmodel", "version https://git-lfs.github.com/spec/v1\n");
  CHECK(gateFindings(
            runCheck({"--skip-foreign", "package.json", "graph.pbtxt", "cut.pb", "lfs.pdmodel"})) ==
        Lines{"cut.pb error corrupt-program", "lfs.pdmodel error wrong-file-kind"});
  CHECK(runCheck({"--skip-foreign", "absent.json"}).exitCode == 2);
}

TEST_CASE("with --skip-foreign, weights stand for their program", "[gate]") {
  GateProject project;
  for (const char* program : {"m.pdmodel", "old/__model__"}) project.write(program, soundExport());
  for (const char* other : {"m.pdiparams", "alone.pdiparams", "old/LICENSE"}) {
    project.write(other, "text");
  }
  project.write("old/fc_0.w_0", std::string(20, '\0') + "\x08\x05");
  CHECK(checkedPaths(runCheck({"--skip-foreign", "m.pdiparams", "m.pdmodel", "alone.pdiparams",
                               "old/LICENSE"})) == Lines{"m.pdmodel"});
  CHECK(checkedPaths(runCheck({"--skip-foreign", "old/fc_0.w_0"})) == Lines{"old/__model__"});
}

TEST_CASE("the output is the same with any number of threads", "[gate]") {
  GateProject project;
  std::string ops;
  for (int i = 0; i < 24; ++i) {
    ops += "sin X=x -> Out=x\n";
    project.write(std::to_string(i) + ".pb", i % 5 == 0 ? cutExport() : wastefulExport(ops));
  }
  const auto run = [](const char* jobs) {
    return runCli({"check", ".", "absent.pb", "--keep", "z", "--jobs", jobs});
  };
  const CliResult one = run("1");
  const CliResult many = run("7");
  CHECK(hasSubstring(one.out, "24 files checked: 5 errors"));
  CHECK(one.exitCode == 2);
  CHECK(many.out == one.out);
  CHECK(many.err == one.err);
}

}  // namespace
}  // namespace proglint::testing
