#include <fmt/format.h>

#include <filesystem>
#include <nlohmann/json.hpp>

#include "load/load.h"
#include "support/contains.h"
#include "support/files.h"
#include "testing/catch.h"
#include "testing/fix_results.h"
#include "testing/json_schema.h"
#include "testing/paths.h"
#include "testing/sketch.h"
#include "testing/weights_files.h"

namespace proglint::testing {
namespace {

const std::string kInputX =
    "data -> 1:float32[-1,4] | name='x' shape=dims:[-1,4] dtype=dtype:float32 place=place\n";

std::string fetchOf(int value, int column = 0) {
  return fmt::format("fetch {} -> {}:float32[-1,4] | name='y{}' col={}\n", value, 900 + column,
                     column, column);
}

Program converted(const std::string& body) {
  return fixedProgram(sketchPir(kInputX + body), {"--to", "protobuf"});
}

nlohmann::json refusalsOf(const std::string& body) {
  const CliResult result = runCli({"fix", "-", "--to", "protobuf", "--dry-run", "--format", "json"},
                                  sketchPir(kInputX + body));
  CHECK(result.exitCode == 1);
  return result.json()["files"][0]["refusals"];
}

const std::string kLinear = R"(
    p -> 2:float32[4,4] | w
    p -> 3:float32[4] | b
    p -> 4:float32[1] | a_spare
    matmul 1 2 -> 5:float32[-1,4] | transpose_x=false transpose_y=true struct_name='/Net/Linear/'
    add 5 3 -> 6:float32[-1,4]
)" + fetchOf(6);

TEST_CASE("a .pdmodel output converts PIR, with its weights and sidecars", "[convert]") {
  TempFolder folder;
  const std::string bias = floatRecord({4}, {1, 2, 3, 4});
  const std::string weight = floatRecord({4, 4}, std::vector<float>(16, 0.5F));
  const std::string input = folder.write("in/model.json", sketchPir(kInputX + kLinear));
  folder.write("in/model.pdiparams", floatRecord({1}, {9}) + bias + weight);
  folder.write("in/deploy.yaml", "Deploy:\n  model: model.json\n  params: model.pdiparams\n");
  REQUIRE(runCli({"fix", input, "-o", folder.path("out/net.pdmodel")}).exitCode == 0);

  CHECK(readFile(toPath(folder.path("out/net.pdiparams"))) == bias + weight);
  CHECK(readFile(toPath(folder.path("out/deploy.yaml"))) ==
        "Deploy:\n  model: net.pdmodel\n  params: net.pdiparams\n");
  const Program result = loadProgram(readFile(toPath(folder.path("out/net.pdmodel"))));
  CHECK(typesOf(result) == Lines{"feed", "matmul_v2", "elementwise_add", "fetch"});
  CHECK(result.exporterRelease() == "2.6.0");
  CHECK(result.ops[1].flag("trans_y"));
  CHECK(result.ops[1].text("op_namescope") == "/Net/Linear/");
  CHECK(result.ops[2].integer("axis") == -1);
  CHECK(formatType(result[result.ops[0].firstOutput("Out")].type) == "float32[-1, 4]");
  CHECK(result[result.ops[3].firstInput("X")].name == "y0");
  CHECK(runCli({"check", folder.path("out"), "--target", "paddlelite@2.13"}).exitCode == 0);
}

TEST_CASE("constant operands become attributes, and lists become slots", "[convert]") {
  const Program result = converted(R"(
      full -> 2:int32[1] | shape=dims:[1] value=1.0 dtype=dtype:int32 place=place
      builtin.combine 1 1 -> 3:vec:float32[-1,4]+float32[-1,4]
      concat 3 2 -> 4:float32[-1,8]
      full_int_array -> 5:int64[1] | value=[4L] dtype=dtype:int64 place=place
      full_int_array -> 6:int64[1] | value=[9223372036854775807L] dtype=dtype:int64 place=place
      slice 4 5 6 -> 7:float32[-1,4] | axes=[1L] infer_flags=[1L] decrease_axis=[]
  )" + fetchOf(7));
  REQUIRE(typesOf(result) == Lines{"feed", "concat", "slice", "fetch"});
  CHECK(result.ops[1].input("X").size() == 2);
  CHECK(result.ops[1].integer("axis") == 1);
  CHECK(result.ops[2].integers("ends")[0] == 2147483647);
}

TEST_CASE("a write in place reaches a later reader of the old value", "[convert]") {
  const std::string start = "tanh 1 -> 2:float32[-1,4]\nrelu_ 2 -> 3:float32[-1,4]\n";
  CHECK(typesOf(converted(start + fetchOf(3))) == Lines{"feed", "tanh", "relu", "fetch"});
  const Program seen = converted(start + "exp 2 -> 4:float32[-1,4]\n" + fetchOf(4));
  REQUIRE(typesOf(seen) == Lines{"feed", "tanh", "relu", "assign", "exp", "fetch"});
  CHECK(seen.ops[3].firstOutput("Out") == seen.ops[4].firstInput("X"));
}

TEST_CASE("every op with no exact equivalent is listed with its layer", "[convert]") {
  const std::string body = R"(
      gammaincc 1 1 -> 2:float32[-1,4] | struct_name='/Net/A/'
      cumprod 2 -> 3:float32[-1,4] | dim=1 exclusive=false reverse=true struct_name='/Net/B/'
      cumprod 3 -> 4:float32[-1,4] | dim=1 exclusive=false reverse=false
      gammaincc 4 1 -> 5:float32[-1,4]
      gammaincc 1 1 -> 6:float32[-1,4]
  )" + fetchOf(5);
  const nlohmann::json refusals = refusalsOf(body);
  REQUIRE(refusals.size() == 3);
  CHECK(refusals[0]["layer"] == "/Net/A/");
  CHECK(refusals[1]["layer"] == "/Net/B/");
  CHECK(hasSubstring(refusals[1]["reason"].get<std::string>(), "`reverse` = 1"));
  CHECK(refusals[2]["op"] == 4);

  TempFolder folder;
  const std::string input = folder.write("m.json", sketchPir(kInputX + body));
  const CliResult text = runCli({"fix", input, "-o", folder.path("out/m.pdmodel")});
  CHECK(text.exitCode == 1);
  CHECK(hasSubstring(text.out, "block 0, op 2 in /Net/B/"));
  CHECK_FALSE(std::filesystem::exists(toPath(folder.path("out/m.pdmodel"))));
  CHECK(runCli({"fix", input, "-o", folder.path("out/m.pdmodel"), "--fetch", "%1"}).exitCode == 0);
  const CliResult json =
      runCli({"fix", input, "--to", "protobuf", "--dry-run", "--format", "json"});
  CHECK(schemaViolations(json.out, "docs/schemas/fix.schema.json").empty());
}

TEST_CASE("an attribute that the tables do not know is a refusal", "[convert]") {
  CHECK(refusalsOf("relu 1 -> 2:float32[-1,4] | leak=0.5\n" + fetchOf(2)).size() == 1);
}

// For each, Paddle 2.6.2 gave another result than 3.3.1 or failed.
TEST_CASE("what the releases compute differently is refused", "[convert]") {
  const auto [body, reason] = GENERATE(table<std::string, std::string>({
      {"sigmoid_cross_entropy_with_logits 1 1 1 -> 9:float32[-1,4] | normalize=false "
       "ignore_index=-100\n",
       "pos_weight"},
      {R"(full_int_array -> 2:int64[1] | value=[3L] dtype=dtype:int64 place=place
          full_int_array -> 3:int64[1] | value=[1L] dtype=dtype:int64 place=place
          full_int_array -> 4:int64[1] | value=[-1L] dtype=dtype:int64 place=place
          strided_slice 1 3 2 4 -> 9:float32[-1,0] | axes=[1]
          )",
       "ends before it starts"},
      {R"(full_int_array -> 2:int64[7] | value=[1L,1L,1L,1L,1L,-1L,4L] dtype=dtype:int64 place=place
          expand 1 2 -> 9:float32[1,1,1,1,1,-1,4]
          )",
       "more than 6 axes"},
      {R"(full -> 2:bool[1] | shape=dims:[1] value=0.0 dtype=dtype:bool place=place
          relu 1 -> 9:float32[-1,4]
          while 2
          {
          logical_not 2 -> 3:bool[1]
          while 3
          {
          tanh_ 9 -> 4:float32[-1,4]
          logical_not 3 -> 5:bool[1]
          cf.yield 5
          }
          logical_not 3 -> 6:bool[1]
          cf.yield 6
          }
          )",
       "outside two loops"},
  }));
  INFO(reason);
  const nlohmann::json refusals = refusalsOf(body + fetchOf(9));
  REQUIRE(refusals.size() == 1);
  CHECK(hasSubstring(refusals[0]["reason"].get<std::string>(), reason));
}

TEST_CASE("an empty result has the type that its op computes", "[convert]") {
  const Program result = converted(R"(
      data -> 2:float32[2,0] | name='e' shape=dims:[2,0] dtype=dtype:float32 place=place
      all 2 -> 3:float32[0] | axis=[0L] keepdim=false
  )" + fetchOf(3));
  CHECK(result[result.ops.back().reads.front()].type.dataType == DataType::Bool);
}

TEST_CASE("a number that a ProgramDesc would round is not rounded", "[convert]") {
  const std::string fill =
      "full -> 2:int64[1] | shape=dims:[1] value=16777217.0 dtype=dtype:int64 place=place\n";
  CHECK(converted(fill + fetchOf(2)).ops[1].text("str_value") == "16777217");
}

TEST_CASE("a program with an error is not converted", "[convert]") {
  const CliResult result = runCli({"fix", "-", "-o", "-", "--to", "protobuf"},
                                  sketchPir(kInputX + "relu 7 -> 2:float32[-1,4]\n" + fetchOf(2)));
  CHECK(result.exitCode == 1);
  CHECK(result.out.empty());
  CHECK(hasSubstring(result.err, "read-before-write"));
}

TEST_CASE("check gives the command only where the conversion would succeed", "[convert]") {
  const auto findingFor = [](const std::string& body) {
    return runCli({"check", "-", "--target", "paddle@2.6", "--select", "unsupported-format",
                   "--format", "json"},
                  sketchPir(kInputX + body))
        .json()["files"][0]["diagnostics"][0];
  };
  const nlohmann::json good = findingFor(kLinear);
  CHECK(good["fixable"] == true);
  CHECK(hasSubstring(good["help"].get<std::string>(), "proglint fix PATH --target paddle@2.6"));
  CHECK(findingFor("gammaincc 1 1 -> 2:float32[-1,4]\n" + fetchOf(2))["fixable"] == false);
}

}  // namespace
}  // namespace proglint::testing
