#include <nlohmann/json.hpp>

#include "load/desc/text_form.h"
#include "support/contains.h"
#include "support/files.h"
#include "testing/fix_results.h"
#include "testing/paths.h"
#include "testing/sketch.h"
#include "testing/weights_files.h"

namespace proglint::testing {
namespace {

constexpr std::string_view kTwoLayers = R"(
    p -> 1:float32[4] | a
    p -> 2:float32[4] | b
    data -> 3:float32[-1,4] | name='x' shape=dims:[-1,4] dtype=dtype:float32 place=place
    data -> 4:float32[-1,4] | name='extra' shape=dims:[-1,4] dtype=dtype:float32 place=place
    add 3 1 -> 5:float32[-1,4] | struct_name='/Net/Body/Add/'
    relu 5 -> 6:float32[-1,4] | struct_name='/Net/Body/ReLU/'
    add 6 2 -> 7:float32[-1,4] | struct_name='/Net/BodyHead/'
    add 7 4 -> 8:float32[-1,4] | struct_name='/Net/BodyHead/'
    fetch 8 -> 9:float32[-1,4] | name='y' col=0
)";

std::string complaintOf(const std::string& program, Lines flags) {
  flags.insert(flags.begin(), {"fix", "-", "-o", "-"});
  const CliResult result = runCli(flags, program);
  CHECK(result.exitCode == 2);
  return result.err;
}

TEST_CASE("--fetch cuts after a layer, and drops the inputs and weights beyond", "[surgery]") {
  TempFolder folder;
  const std::string kept = floatRecord({4}, {1, 2, 3, 4});
  const std::string input = folder.write("m.json", sketchPir(kTwoLayers));
  folder.write("m.pdiparams", kept + floatRecord({4}, {5, 6, 7, 8}));
  REQUIRE(runCli({"fix", input, "--fetch", "/Net/Body/", "-o", folder.path("cut/")}).exitCode == 0);
  const Program cut = loadProgram(readFile(toPath(folder.path("cut/m.json"))));
  CHECK(typesOf(cut) == Lines{"parameter", "data", "add", "relu", "fetch"});
  CHECK(cut.ops.back().text("name") == "fetch_6");
  CHECK(readFile(toPath(folder.path("cut/m.pdiparams"))) == kept);
}

TEST_CASE("--shape leaves the side of a branch that the size decides on", "[surgery]") {
  const std::string pir = sketchPir(R"(
      data -> 1:float32[-1] | name='x' shape=dims:[-1] dtype=dtype:float32 place=place
      data -> 2:bool[] | name='c' shape=dims:[] dtype=dtype:bool place=place
      shape64 1 -> 3:int64[1]
      full -> 4:int64[1] | shape=dims:[1] value=2.0 dtype=dtype:int64 place=place
      greater_than 3 4 -> 5:bool[1]
      if 5 -> 6:float32[-1]
      {
      relu 1 -> 7:float32[-1]
      if 2 -> 8:float32[-1]
      {
      sin 7 -> 9:float32[-1]
      cf.yield 9
      }
      {
      cf.yield 7
      }
      cf.yield 8
      }
      {
      tanh 1 -> 10:float32[-1]
      cf.yield 10
      }
      fetch 6 -> 11:float32[-1] | name='y' col=0)");
  for (const std::string& program : {pir, *fixedProgram(pir, {"--to", "protobuf"}).encoded}) {
    const auto blockOf = [](const Program& fixed, std::string_view name) {
      const auto op = std::ranges::find(fixed.ops, name, &Op::name);
      return op == fixed.ops.end() ? nullptr : &fixed[op->block];
    };
    const Program longer = fixedProgram(program, {"--shape", "x=3"});
    CHECK(blockOf(longer, "relu") == &longer.topBlock());
    CHECK(blockOf(longer, "tanh") == nullptr);
    REQUIRE(blockOf(longer, "sin") != nullptr);
    CHECK(blockOf(longer, "sin")->parent == longer.topBlock().id);
    const Program shorter = fixedProgram(program, {"--shape", "x=2"});
    CHECK(blockOf(shorter, "tanh") == &shorter.topBlock());
    CHECK(shorter.ops.size() == shorter.topBlock().ops.size());
    CHECK(blockOf(shorter, "relu") == nullptr);
  }
}

TEST_CASE("--fetch exposes a value beside an output, in the order given", "[surgery]") {
  const std::string pir = sketchPir(kTwoLayers);
  const Program both = fixedProgram(pir, {"--fetch", "%5", "--fetch", "y"});
  const Op& last = both.ops.back();
  const Op& first = both.ops[both.ops.size() - 2];
  CHECK(both[first.reads[0]].name == "%5");
  CHECK(first.integer("col") == 0);
  CHECK(last.text("name") == "y");
  CHECK(last.integer("col") == 1);
  CHECK(*fixedProgram(pir, {"--fetch", "y"}).encoded == pir);

  const std::string desc = *fixedProgram(pir, {"--to", "protobuf"}).encoded;
  CHECK(typesOf(fixedProgram(desc, {"--fetch", "Net/Body/Add"})) ==
        Lines{"feed", "elementwise_add", "fetch"});
}

TEST_CASE("--fetch refuses what it cannot hand out", "[surgery]") {
  const std::string pir = sketchPir(kTwoLayers);
  CHECK(hasSubstring(complaintOf(pir, {"--fetch", "/Net/Bod/"}), "no variable or layer"));
  CHECK(hasSubstring(complaintOf(pir, {"--fetch", "y", "--fetch", "%8"}), "twice"));
  std::string inPlace(kTwoLayers);
  inPlace.replace(inPlace.find("relu"), 4, "relu_");
  CHECK(hasSubstring(complaintOf(sketchPir(inPlace), {"--fetch", "%5"}), "overwrites `%5`"));
}

constexpr std::string_view kComputedShape = R"(
    data -> 1:float32[-1,4] | name='x' shape=dims:[-1,4] dtype=dtype:float32 place=place
    data -> 2:float32[-1] | name='flat' shape=dims:[-1] dtype=dtype:float32 place=place
    shape64 1 -> 3:int64[2]
    reshape 2 3 -> 4:float32[-1,-1]
    add 1 4 -> 5:float32[-1,4]
    fetch 5 -> 6:float32[-1,4] | name='y' col=0
)";

TEST_CASE("--shape folds the sizes that a program computes", "[surgery]") {
  const std::string pir = sketchPir(kComputedShape);
  const Program fixed = fixedProgram(pir, {"--shape", "x=3,4"});
  REQUIRE(typesOf(fixed) == Lines{"data", "data", "full_int_array", "reshape", "add", "fetch"});
  CHECK(formatDims(fixed.ops[0].integers("shape")) == "[3, 4]");
  CHECK(formatDims(fixed.ops[2].integers("value")) == "[3, 4]");
  CHECK(formatType(fixed[fixed.ops[4].writes[0]].type) == "float32[3, 4]");
  CHECK(*fixedProgram(*fixed.encoded, {"--shape", "x=3,4"}).encoded == *fixed.encoded);

  const std::string desc = *fixedProgram(pir, {"--to", "protobuf"}).encoded;
  const Program folded = fixedProgram(desc, {"--shape", "x=3,4"});
  REQUIRE(typesOf(folded) == Lines{"feed", "feed", "reshape2", "elementwise_add", "fetch"});
  CHECK(formatDims(folded.ops[2].integers("shape")) == "[3, 4]");
  CHECK(folded.ops[2].input("Shape").empty());
}

TEST_CASE("--shape leaves what is still dynamic, and refuses sizes that cannot run", "[surgery]") {
  const std::string pir = sketchPir(kComputedShape);
  CHECK(contains(typesOf(fixedProgram(pir, {"--shape", "flat=12"})), "shape64"));
  CHECK(hasSubstring(complaintOf(pir, {"--shape", "x=3,5"}), "is fixed at 4"));
  const CliResult misfit =
      runCli({"fix", "-", "-o", "-", "--shape", "x=3,4", "--shape", "flat=13"}, pir);
  CHECK(misfit.exitCode == 1);
  CHECK(misfit.out.empty());
}

}  // namespace
}  // namespace proglint::testing
