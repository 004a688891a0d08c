#include <fmt/format.h>

#include <nlohmann/json.hpp>
#include <random>

#include "support/contains.h"
#include "testing/catch.h"
#include "testing/json_schema.h"
#include "testing/paths.h"
#include "testing/run_cli.h"
#include "testing/sketch.h"
#include "testing/weights_files.h"

namespace proglint::testing {
namespace {

nlohmann::json diffOfPrograms(const std::string& before, const std::string& after) {
  TempFolder folder;
  const CliResult result =
      runCli({"diff", folder.write("old", before), "-", "--format", "json"}, after);
  CHECK(schemaViolations(result.out, "docs/schemas/diff.schema.json").empty());
  return result.json()["files"][0];
}

/// The changes to ops, attributes and parameters, each in a few words.
Lines changesInDiff(const nlohmann::json& diff) {
  Lines lines;
  const auto add = [&](const nlohmann::json& list, std::string_view sign, const char* key) {
    for (const auto& one : list) lines.push_back(std::string(sign) + one.value(key, ""));
  };
  add(diff["ops"]["removed"], "-", "type");
  add(diff["ops"]["added"], "+", "type");
  add(diff["ops"]["rewired"], "rewired ", "slot");
  add(diff["attributes"], "attribute ", "name");
  for (const auto& one : diff["parameters"])
    lines.push_back(one.value("change", "") + " " + one.value("name", ""));
  return lines;
}

std::string exportWithBody(const std::string& body) {
  return sketch("var x,y,a,b,c,d,e float32[-1,2]\nfeed x 0\n" + body + "\nfetch y 0");
}

Lines bodyChanges(const std::string& before, const std::string& after) {
  return changesInDiff(diffOfPrograms(exportWithBody(before), exportWithBody(after)));
}

constexpr const char* kTwoBranches =
    "relu X=x -> Out=a\ntanh X=x -> Out=b\nelementwise_sub X=a Y=b -> Out=y";

TEST_CASE("names of temporaries, call stacks and the order of independent ops are no change",
          "[diff]") {
  const std::string renamed =
      "relu X=x -> Out=d | op_callstack=['a'] op_namescope='/n/'\ntanh X=x -> Out=a\n"
      "elementwise_sub Y=a X=d -> Out=y";
  CHECK(diffOfPrograms(exportWithBody(kTwoBranches), exportWithBody(renamed))["status"] ==
        "unchanged");
  CHECK(bodyChanges(kTwoBranches,
                    "tanh X=x -> Out=b\nrelu X=x -> Out=a\nelementwise_sub X=a Y=b -> Out=y")
            .empty());
}

TEST_CASE("one edit is one change", "[diff]") {
  CHECK(bodyChanges(kTwoBranches,
                    "gelu X=x -> Out=a\ntanh X=x -> Out=b\nelementwise_sub X=a Y=b -> Out=y") ==
        Lines{"-relu", "+gelu"});
  CHECK(bodyChanges(kTwoBranches,
                    "relu X=x -> Out=a\ntanh X=x -> Out=b\nelementwise_sub X=b Y=a -> Out=y") ==
        Lines{"rewired X", "rewired Y"});
  CHECK(bodyChanges(kTwoBranches, std::string(kTwoBranches) + " | axis=0") ==
        Lines{"attribute axis"});
  CHECK(bodyChanges("scale X=x -> Out=y | scale=2.0 n=1", "scale X=x -> Out=y | n=1L scale=2")
            .empty());
  CHECK(bodyChanges("scale X=x -> Out=a | scale=1.0\nscale X=a -> Out=y | scale=2.0",
                    "scale X=x -> Out=a | scale=1.0\nscale X=a -> Out=b | scale=9.0\nscale X=b -> "
                    "Out=y | scale=2.0") == Lines{"+scale"});
}

TEST_CASE("a free that moves is reported with both ops", "[diff]") {
  const auto diff = diffOfPrograms(exportWithBody("relu X=x -> Out=a\nrelu X=a -> Out=y"),
                                   exportWithBody("relu X=x -> Out=a\nrelu X=a Mask=x -> Out=y"));
  CHECK(diff["frees"] == R"([{"old":{"block":0,"op":1,"type":"relu"},"old_variable":"x",
                              "new":{"block":0,"op":2,"type":"relu"},"new_variable":"x"}])"_json);
  CHECK(diff["old"]["peak_bytes"] == 16);
  CHECK(diff["new"]["peak_bytes"] == 24);
}

TEST_CASE("ops inserted at random into a repetitive chain are all that is reported", "[diff]") {
  const auto chain = [](const Lines& types, char prefix) {
    std::string text = fmt::format("var {}0 float32[2]\nfeed {}0 0\n", prefix, prefix);
    for (std::size_t index = 0; index < types.size(); ++index) {
      text += fmt::format("var {0}{1} float32[2]\n{2} X={0}{3} -> Out={0}{1}\n", prefix, index + 1,
                          types[index], index);
    }
    return sketch(text + fmt::format("fetch {}{} 0", prefix, types.size()));
  };
  std::mt19937 random(GENERATE(1U, 2U, 3U));
  Lines before;
  Lines after;
  while (before.size() < 200) {
    after.emplace_back(random() % 2 == 0 ? "relu" : "tanh");
    if (random() % 10 != 0) before.push_back(after.back());
  }
  const auto diff = diffOfPrograms(chain(before, 'p'), chain(after, 'q'));
  CHECK(diff["ops"]["added"].size() == after.size() - before.size());
  CHECK(changesInDiff(diff).size() == after.size() - before.size());
}

std::string twoLayers(std::string_view first, std::string_view second) {
  return exportWithBody(
      fmt::format("var {0},{1} float32[2,2] persistable\nmatmul_v2 X=x Y={0} -> Out=a\nmatmul_v2 "
                  "X=a Y={1} -> Out=y",
                  first, second));
}

TEST_CASE("renumbered parameters are paired by their readers", "[diff]") {
  CHECK(changesInDiff(diffOfPrograms(twoLayers("w0", "w1"), twoLayers("w1", "w2"))) ==
        Lines{"renamed w1", "renamed w2"});
  CHECK(diffOfPrograms(twoLayers("w0", "w1"), twoLayers("w1", "w0"))["status"] == "changed");
}

TEST_CASE("changed values are counted where both sides have weights", "[diff]") {
  TempFolder folder;
  const std::string same = floatRecord({2, 2}, {1, 2, 3, 4});
  folder.write("old/m.pdiparams", same + same);
  folder.write("new/m.pdiparams", same + floatRecord({2, 2}, {1, 2.5, 3, 2}));
  const std::string before = folder.write("old/m.pdmodel", twoLayers("v", "w"));
  const std::string after = folder.write("new/m.pdmodel", twoLayers("v", "w"));
  const CliResult result = runCli({"diff", before, after});
  CHECK(result.exitCode == 0);
  CHECK(hasSubstring(result.out, "1 with new values\n  ~ w: 2 of 4 values changed, by up to 2\n"));
  CHECK(runCli({"diff", before, after, "--no-weights", "--format", "json"})
            .json()["files"][0]["not_compared"] == R"(["values"])"_json);
}

TEST_CASE("a change in a sub-block or a PIR constant is found at its place", "[diff]") {
  const auto loop = [](std::string_view value) {
    return sketchPir(fmt::format(R"(
      data -> 1:bool[1] | name='c'
      data -> 2:float32[2] | name='x'
      while 1 2 -> 3:float32[2]
      {{ -1:float32[2]
      full -> 4:float32[1] | value={}
      scale -1 4 -> 5:float32[2]
      cf.yield 1 5
      }})",
                                 value));
  };
  CHECK(diffOfPrograms(loop("2.0"), loop("3.5"))["attributes"] ==
        R"([{"old":{"block":1,"op":0,"type":"pd_op.full"},"name":"value","old_value":2,
             "new":{"block":1,"op":0,"type":"pd_op.full"},"new_value":3.5}])"_json);
}

TEST_CASE("a ProgramDesc compares with its PIR export", "[diff]") {
  const std::string desc = exportWithBody(
      "var l_0.w_0 float32[2,2] persistable\nmatmul_v2 X=x Y=l_0.w_0 -> Out=a\nsoftmax X=a -> "
      "Out=y | axis=-1");
  const std::string pir = sketchPir(R"(
    p -> 1:float32[2,2] | l_1.w_0
    data -> 2:float32[-1,2] | name='x'
    full -> 3:float32[1] | value=1.0
    matmul 2 1 -> 4:float32[-1,2]
    softmax 4 -> 5:float32[-1,2] | axis=0
    fetch 5 -> 6:float32[-1,2] | name='y' col=0)");
  const auto diff = diffOfPrograms(desc, pir);
  CHECK(changesInDiff(diff) == Lines{"attribute axis", "renamed l_1.w_0"});
  CHECK(diff["interface"].empty());
}

TEST_CASE("folders are compared pair by pair, and only a broken caller fails the run", "[diff]") {
  TempFolder folder;
  const std::string program = exportWithBody("relu X=x -> Out=y");
  for (const char* name :
       {"old/a.pdmodel", "new/a.pbtxt", "old/b/__model__", "new/b/m.pdmodel", "new/c/m.pdmodel"}) {
    folder.write(name, program);
  }
  const auto run = [&](const char* flag = "--all") {
    return runCli({"diff", folder.path("old"), folder.path("new"), "--format", "json", flag});
  };
  CHECK(run().exitCode == 0);
  folder.write("old/d/m.pdmodel", program);
  folder.write("old/e.pdmodel", "");
  folder.write("new/e.pdmodel", program);
  const CliResult result = run();
  const auto report = result.json();
  Lines statuses;
  for (const auto& file : report["files"]) statuses.push_back(file["status"]);
  CHECK(statuses == Lines{"unchanged", "unchanged", "added", "removed", "unreadable"});
  CHECK(schemaViolations(result.out, "docs/schemas/diff.schema.json").empty());
  CHECK(report["summary"]["errors"] == 2);
  CHECK(result.exitCode == 1);
  CHECK(run("--exit-zero").exitCode == 0);
}

TEST_CASE("diff takes what git passes, and refuses what it cannot read", "[diff]") {
  const std::string program = exportWithBody("relu X=x -> Out=y");
  CHECK(runCli({"diff", "/dev/null", "-", "--label", "m.pdmodel"}, program)
            .out.starts_with("--- (none)\n+++ b/m.pdmodel\n"));
  CHECK(runCli({"diff", "-", "-"}, program).exitCode == 2);
  CHECK(runCli({"diff", "-", "no-such-file", "--exit-zero"}, program).exitCode == 2);
}

TEST_CASE("each valid case equals itself", "[diff][shared]") {
  if (!sharedIsPresent()) return;
  for (const auto& row : sharedTable("cases/CASES.tsv")) {
    if (row[3] != "-") continue;
    const std::string path = sharedPath("cases/" + row[0] + "/" + row[1]);
    INFO(path);
    CHECK(hasSubstring(runCli({"diff", path, path}).out, "\nno change in "));
  }
}

}  // namespace
}  // namespace proglint::testing
