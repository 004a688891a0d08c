#include "cli/manual.h"
#include "gate_fixtures.h"
#include "support/contains.h"
#include "support/text.h"
#include "testing/catch.h"

namespace proglint::testing {
namespace {

TEST_CASE("one run writes several reports, without colour", "[gate]") {
  GateProject project;
  project.write("a b/m.pb", wastefulExport());
  const CliResult result =
      runCli({"check", "./a b/m.pb", "--select", "unused-input", "--color", "always", "--report",
              "sarif=r.sarif", "--report", "gitlab=r.json", "--report", "text=r.txt"});
  CHECK(hasSubstring(result.out, "\x1b["));
  CHECK(readFile("r.txt") == runCli({"check", "./a b/m.pb", "--select", "unused-input"}).out);

  const auto sarif = nlohmann::json::parse(readFile("r.sarif"))["runs"][0]["results"].at(0);
  const auto gitlab = nlohmann::json::parse(readFile("r.json")).at(0);
  CHECK(sarif["level"] == "warning");
  CHECK(sarif["locations"][0]["physicalLocation"]["artifactLocation"]["uri"] == "a%20b/m.pb");
  CHECK(sarif["partialFingerprints"]["primaryLocationLineHash"] == gitlab["fingerprint"]);
  CHECK(gitlab["severity"] == "minor");
  CHECK(gitlab["location"] == nlohmann::json::parse(R"({"path":"a b/m.pb","lines":{"begin":1}})"));
}

TEST_CASE("a report that cannot be written is exit 2, and the others are written", "[gate]") {
  GateProject project;
  project.write("m.pb", soundExport());
  const CliResult result =
      runCheck({"m.pb", "--report", "sarif=absent/r.sarif", "--report", "gitlab=r.json"});
  CHECK(result.exitCode == 2);
  CHECK(result.err.starts_with("proglint: cannot write absent/r.sarif: "));
  CHECK(readFile("r.json") == "[]\n");
}

TEST_CASE("annotations come most severe first, with paths from the repository", "[gate]") {
  GateProject project;
  project.write(".git/HEAD", "");
  project.write("sub/a.pb", wastefulExport());
  project.write("sub/b,1%.pb", "<html>");
  std::filesystem::current_path("sub");
  const std::string out = runCheck({"a.pb", "b,1%.pb", "--select", "unused-input"}, "github").out;
  const auto lines = split(out, '\n');
  REQUIRE(lines.size() == 3);
  CHECK(lines[0].starts_with(
      "::error file=sub/b%2C1%25.pb,line=1,title=proglint (wrong-file-kind)::sub/b,1%25.pb: the "));
  CHECK(lines[1].starts_with("::warning file=sub/a.pb,"));
}

TEST_CASE("JUnit fails what the exit code fails, under distinct names", "[gate]") {
  GateProject project;
  project.write("m.pb",
                sketch("var x,y float32[4]\nfeed x 0\nrelu X=x A=x B=x -> Out=y\nfetch y 0"));
  const std::string passing = runCheck({"m.pb", "--select", "unused-input"}, "junit").out;
  CHECK(hasSubstring(passing, R"(tests="2" failures="0")"));
  CHECK(hasSubstring(passing, R"-(name="unused-input at block 0, op 1 (2)")-"));
  CHECK(hasSubstring(
      runCheck({"m.pb", "--select", "unused-input", "--fail-on", "warning"}, "junit").out,
      R"(tests="2" failures="2")"));
}

TEST_CASE("the help fits the terminal, and every flag is in each generated document", "[gate]") {
  std::string help = runCli({"--help"}).out;
  const std::string man = runCli({"man"}).out;
  const std::string bash = runCli({"completions", "bash"}).out;
  const std::string zsh = runCli({"completions", "zsh"}).out;
  const std::string fish = runCli({"completions", "fish"}).out;
  for (const CommandDoc& command : documentCommands()) {
    const std::string own = runCli({std::string(command.name), "--help"}).out;
    help += own;
    for (const OptionDoc& option : command.options) {
      if (option.flags.empty() || !option.flags.back().starts_with("--")) continue;
      const std::string& flag = option.flags.back();
      INFO(command.name << ' ' << flag);
      CHECK(hasSubstring(own, flag));
      CHECK(hasSubstring(man, "\\-" + flag.substr(flag.rfind('-') + 1)));
      CHECK((hasSubstring(bash, flag + ' ') && hasSubstring(zsh, flag + '[')));
      CHECK(hasSubstring(fish, "-l " + flag.substr(2) + ' '));
    }
  }
  for (const std::string_view line : split(help, '\n')) CHECK(line.size() <= kTerminalWidth);
}

}  // namespace
}  // namespace proglint::testing
