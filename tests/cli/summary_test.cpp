#include <nlohmann/json.hpp>

#include "load/byte_census.h"
#include "support/contains.h"
#include "testing/catch.h"
#include "testing/json_schema.h"
#include "testing/paths.h"
#include "testing/run_cli.h"
#include "testing/sketch.h"
#include "testing/weights_files.h"

namespace proglint::testing {
namespace {

std::string summarizedExport(std::string_view inputType = "float32[-1,2]") {
  return sketch("var x " + std::string(inputType) + R"(
    var h,g,y float32[-1,2]
    var w float32[2,2] persistable
    var steps int64[3] persistable
    feed x 0
    matmul_v2 X=x Y=w -> Out=h
    relu X=h -> Out=g
    relu X=g -> Out=y
    fetch y 0)");
}

TEST_CASE("summary counts ops and parameters", "[summary]") {
  TempFolder folder;
  const std::string path = folder.write("m.pbtxt", summarizedExport());
  folder.write("m.pdiparams", denseRecord(Stored::Int64, {3}, std::string(24, '\0')) +
                                  floatRecord({2, 2}, {1, 2, 3, 4}));
  const CliResult result = runCli({"summary", path, folder.write("empty", ""), "--format", "json"});
  CHECK(result.exitCode == 1);
  CHECK(schemaViolations(result.out, "docs/schemas/summary.schema.json").empty());
  const auto file = result.json()["files"][0];
  CHECK(file["inputs"] == R"([{"name":"x","dtype":"float32","shape":[-1,2],"lod_level":0}])"_json);
  CHECK(file["op_counts"] == R"({"relu":2,"feed":1,"fetch":1,"matmul_v2":1})"_json);
  CHECK(file["parameters"]["elements"] == 7);
  CHECK(file["parameters"]["bytes"] == 40);
  CHECK(file["parameters"]["by_dtype"]["int64"]["bytes"] == 24);
  CHECK(file["weights"]["status"] == "matching");
  CHECK(contains(file["targets"], "paddle@2.6"));
  const std::string text = runCli({"summary", path}).out;
  CHECK(hasSubstring(text, "inputs\n  x  float32[-1, 2]\n"));
  CHECK(hasSubstring(text, "parameters: 2 tensors, 7 elements, 40 B\n"));
}

TEST_CASE("each byte of a program falls to one part", "[summary]") {
  using namespace std::string_literals;
  // One block with a variable, and an op with a slot, a type, a call stack and another attribute.
  const ByteCensus desc = censusOfProgramDesc(
      "\x0A\x24\x1A\x03\x0A\x01x\x22\x1D\x0A\x03\x0A\x01X\x1A\x01t\x22\x0E\x0A\x0Cop_callstack"
      "\x22\x03\x0A\x01k\x2A\x00"s);
  CHECK(std::vector{desc.callStacks, desc.attributes, desc.slots, desc.declarations,
                    desc.opVersions, desc.other} == std::vector<std::int64_t>{16, 5, 5, 5, 2, 7});
  const ByteCensus pir = censusOfPir(R"({"A":[{"D":"] \""}], "I":[],"O":{"%":1}})");
  CHECK(std::vector{pir.attributes, pir.slots, pir.declarations, pir.whitespace, pir.other} ==
        std::vector<std::int64_t>{18, 6, 11, 1, 4});
}

TEST_CASE("summary measures PIR from standard input", "[summary]") {
  const std::string program = sketchPir("data -> 1:float32[2] | name='x'");
  const auto parts =
      runCli({"summary", "-", "--format", "json"}, program).json()["files"][0]["bytes"];
  std::size_t total = 0;
  for (const auto& part : parts) total += part.get<std::size_t>();
  CHECK(total == program.size());
}

TEST_CASE("a saved summary or export is the interface that check holds programs to", "[summary]") {
  TempFolder folder;
  const std::string first = folder.write("old/det/m.pbtxt", summarizedExport());
  const std::string second = folder.write("old/rec/m.pbtxt", summarizedExport("float32[8,2]"));
  const std::string saved =
      folder.write("saved.json", runCli({"summary", first, second, "--format", "json"}).out);
  const auto check = [&](std::string_view path, const std::string& interfaceFile) {
    return runCli({"check", folder.write(path, summarizedExport("float32[8,2]")), "--interface",
                   interfaceFile, "--select", "interface-changed"});
  };
  CHECK(check("new/det/m.pbtxt", saved).exitCode == 1);
  CHECK(check("new/rec/m.pb", saved).exitCode == 0);
  CHECK(hasSubstring(check("new/cls/m.pbtxt", saved).out, "skipped interface-changed"));
  CHECK(check("new/m.pbtxt", first).exitCode == 1);
  CHECK(check("new/m.pbtxt", second).exitCode == 0);
  for (const char* bad :
       {"", "{", "[]", "blocks { idx: 0", R"({"files":[{}]})",
        R"({"files":[{"inputs":[{"name":"x","dtype":"flot32"}],"outputs":[]}]})"}) {
    const CliResult result = check("m.pbtxt", folder.write("bad.json", bad));
    CHECK(result.exitCode == 2);
    CHECK(hasSubstring(result.err, "bad.json"));
  }
}

}  // namespace
}  // namespace proglint::testing
