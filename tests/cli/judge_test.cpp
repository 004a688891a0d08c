#include "gate_fixtures.h"
#include "support/contains.h"
#include "testing/catch.h"

namespace proglint::testing {
namespace {

std::string suppressing(const std::string& rule) {
  return "[[suppressions]]\nrules = '" + rule + "'\nreason = 'known'\n";
}

/// `cos` reads `early`, which nothing writes.
std::string withEarlyRead(const std::string& lastLines) {
  return sketch("var x,y,z,early float32[4]\nfeed x 0\ncos X=early -> Out=y\n" + lastLines);
}

/// It takes 16 bytes a row for each of its two tensors.
std::string batchedExport() {
  return sketch("var x,y float32[-1,4]\nfeed x 0\nsin X=x -> Out=y\nfetch y 0");
}

TEST_CASE("an error that leaves the data flow known holds no flow rule back", "[judge]") {
  const auto [fault, rule] = GENERATE(table<std::string, std::string>({
      {"fetch y 1", "bad-interface"},
      {"elementwise_add X=y Y=gone -> Out=z\nfetch z 0", "undeclared-variable"},
  }));
  GateProject project;
  project.write("m.pb", withEarlyRead(fault));
  const std::string early = "m.pb error read-before-write";
  CHECK(gateFindings(runCheck({"m.pb"})) == Lines{early, "m.pb error " + rule});
  CHECK(gateFindings(runCheck({"m.pb", "--ignore", rule})) == Lines{early});
  CHECK(gateFindings(runCheck({"m.pb", "--select", "flow"})) == Lines{early});
  runCheck({"m.pb", "--select", rule, "--write-baseline", "old.json"});
  CHECK(gateFindings(runCheck({"m.pb", "--baseline", "old.json"})) == Lines{early});
  project.write("proglint.toml", suppressing(rule));
  CHECK(gateFindings(runCheck({"m.pb"})) == Lines{early});
}

TEST_CASE("hiding an error that holds rules back does not pass the file", "[judge]") {
  GateProject project;
  // `erly` may be a misspelling of `early`.
  project.write("m.pb", sketch("var x,y,early float32[4]\nfeed x 0\nsin X=x -> Out=erly\n"
                               "cos X=early -> Out=y\nfetch y 0"));
  const Lines cause{"m.pb error undeclared-variable"};
  const Lines unchecked{"m.pb error skipped-check"};
  CHECK(gateFindings(runCheck({"m.pb"})) == cause);
  CHECK(gateFindings(runCheck({"m.pb", "--select", "flow"})) == cause);
  CHECK(gateFindings(runCheck({"m.pb", "--select", "export"})).empty());
  CHECK(gateFindings(runCheck({"m.pb", "--ignore", "structure"})) == unchecked);

  SECTION("by a suppression or a severity") {
    project.write("proglint.toml", suppressing("undeclared-variable"));
    CHECK(gateFindings(runCheck({"m.pb"})) == unchecked);
    project.write("proglint.toml", "severity = {structure = 'note'}");
    CHECK(gateFindings(runCheck({"m.pb"})) == unchecked);
    project.write("proglint.toml", suppressing("structure") + suppressing("skipped-check"));
    CHECK(gateFindings(runCheck({"."})).empty());
  }
  SECTION("by a baseline, unless that accepts the gap too") {
    runCheck({"m.pb", "--ignore", "skipped-check", "--write-baseline", "old.json"});
    CHECK(gateFindings(runCheck({"m.pb", "--baseline", "old.json"})) == unchecked);
    CHECK(runCheck({"m.pb", "--write-baseline", "new.json"}).exitCode == 0);
    const CliResult again = runCheck({"m.pb", "--baseline", "new.json"});
    CHECK(again.exitCode == 0);
    CHECK(again.err.empty());
  }
}

TEST_CASE("--require fails for a check that never ran", "[judge]") {
  GateProject project;
  project.write("m.pb", soundExport());
  project.write("page.pb", "<html></html>");
  const auto [flags, exitCode] = GENERATE(table<Lines, int>({
      {Lines{"--require", "no-kernel"}, 1},
      {Lines{"--require", "no-kernel", "--target", "paddle2onnx@1.3"}, 1},
      {Lines{"--require", "no-kernel", "--target", "paddle@2.6"}, 0},
      {Lines{"--require", "target"}, 1},
      {Lines{"--require", "target", "--target", "paddle@2.6"}, 0},
      {Lines{"--require", "interface-changed"}, 1},
      {Lines{"--require", "denied-op"}, 1},
      {Lines{"--require", "memory-budget"}, 1},
      {Lines{"--require", "memory", "--budget", "1GiB"}, 0},
      {Lines{"--require", "dead-op", "--ignore", "dead-op"}, 1},
      {Lines{"--require", "unused", "--ignore", "dead-op"}, 0},
      {Lines{"--require", "flow", "--ignore", "wrong-file-kind", "page.pb"}, 1},
  }));
  Lines arguments = flags;
  arguments.emplace_back("m.pb");
  const CliResult result = runCheck(arguments);
  INFO(result.out);
  CHECK(result.exitCode == exitCode);
  CHECK(hasSubstring(result.out, "skipped-check") == (exitCode == 1));
}

TEST_CASE("--select leaves on what the config requires", "[judge]") {
  GateProject project;
  project.write("m.pb", wastefulExport());
  project.write("proglint.toml", "require = 'unused-input'");
  CHECK(gateFindings(runCheck({"m.pb", "--select", "flow"})) == Lines{"m.pb warning unused-input"});
}

TEST_CASE("check takes sizes and a budget from the flags and the config", "[judge]") {
  GateProject project;
  project.write("m.pb", batchedExport());
  const Lines over{"m.pb error memory-budget"};
  CHECK(runCheck({"m.pb", "--budget-for=tensors", "--budget", "32"}).exitCode == 0);
  CHECK(gateFindings(runCheck({"m.pb", "--budget-for=tensors", "--budget", "31"})) == over);
  CHECK(gateFindings(
            runCheck({"m.pb", "--budget-for=tensors", "--budget", "32", "--batch", "2"})) == over);
  CHECK(gateFindings(runCheck(
            {"m.pb", "--budget-for=tensors", "--budget", "32", "--shape", "x=2,4"})) == over);
  CHECK(runCheck({"m.pb", "--shape", "image=2,4"}).exitCode == 2);

  project.write("proglint.toml",
                "budget = 32\nbudget-for = 'tensors'\nshapes = {x = [2, 4], image = [1]}");
  const CliResult configured = runCheck({"m.pb"});
  CHECK(gateFindings(configured) == over);
  CHECK(hasSubstring(configured.err, "m.pb has no input `image`"));
  CHECK(runCheck({"m.pb", "--shape", "x=1,4"}).exitCode == 0);
  project.write("proglint.toml", "budget = '32 bites'");
  CHECK(hasSubstring(runCheck({"m.pb"}).err, "proglint.toml:1: "));
}

TEST_CASE("an op that cannot take the given sizes is an error of check", "[judge]") {
  GateProject project;
  project.write("m.pb", sketch("var a,b,c float32[-1]\nfeed a 0\nfeed b 1\n"
                               "elementwise_add X=a Y=b -> Out=c\nfetch c 0"));
  CHECK(gateFindings(runCheck({"m.pb", "--shape", "a=3", "--shape", "b=3"})).empty());
  CHECK(gateFindings(runCheck({"m.pb", "--shape", "a=3", "--shape", "b=2"})) ==
        Lines{"m.pb error shape-conflict"});
}

TEST_CASE("memory and diff obey the config, but keep their rules under `select`", "[judge]") {
  GateProject project;
  project.write("old.pb", batchedExport());
  project.write("new.pb", soundExport());
  const auto [command, rule] = GENERATE(table<Lines, std::string>({
      {Lines{"memory", "new.pb", "--budget", "1"}, "memory-budget"},
      {Lines{"diff", "old.pb", "new.pb"}, "interface-changed"},
  }));
  const auto exitCodeWith = [&, arguments = command](const std::string& config) {
    project.write("proglint.toml", config);
    return runCli(arguments).exitCode;
  };
  CHECK(exitCodeWith("") == 1);
  CHECK(exitCodeWith("select = 'flow'") == 1);
  CHECK(exitCodeWith("ignore = '" + rule + "'") == 0);
  CHECK(exitCodeWith(suppressing(rule)) == 0);
  CHECK(exitCodeWith("severity = {" + rule + " = 'note'}") == 0);
  CHECK(exitCodeWith("fail-on = 'note'\nseverity = {" + rule + " = 'note'}") == 1);
  runCheck({"new.pb", "--isolated", "--budget", "1", "--interface", "old.pb", "--write-baseline",
            "known.json"});
  CHECK(exitCodeWith("baseline = 'known.json'") == 0);
}

TEST_CASE("a CSV table says that it leaves out a tensor of unknown size", "[judge]") {
  GateProject project;
  project.write("m.pb", sketch("var x,y float32[1,-1]\nfeed x 0\nsin X=x -> Out=y\nfetch y 0"));
  CHECK(hasSubstring(runCli({"memory", "m.pb", "--format", "csv"}).err, "warning[unknown-size]"));
  CHECK(runCli({"memory", "m.pb", "--format", "csv", "--shape", "x=1,2"}).err.empty());
  project.write("proglint.toml", "severity = {unknown-size = 'error'}");
  CHECK(runCli({"memory", "m.pb", "--format", "csv"}).exitCode == 1);
}

TEST_CASE("every report shows a path that could not be read", "[judge]") {
  GateProject project;
  project.write("m.pb", soundExport());
  const auto [format, expected] = GENERATE(table<std::string, std::string>({
      {"json", R"("unchecked":[{"path":"absent.pb","message":"cannot read absent.pb)"},
      {"sarif", R"("level":"error","message":{"text":"cannot read absent.pb)"},
      {"github", "::error file=absent.pb,line=1,title=proglint (not-checked)::cannot read"},
      {"gitlab", R"("severity":"blocker","location":{"path":"absent.pb")"},
      {"junit", R"(file="absent.pb"><error message="cannot read absent.pb)"},
  }));
  for (const Lines& paths : {Lines{"m.pb", "absent.pb"}, Lines{"absent.pb"}}) {
    const CliResult result = runCheck(paths, format);
    INFO(result.out);
    CHECK(result.exitCode == 2);
    CHECK(hasSubstring(result.out, expected));
  }
}

}  // namespace
}  // namespace proglint::testing
