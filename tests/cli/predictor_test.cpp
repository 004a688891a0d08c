// The expected verdicts are those of Paddle's predictor on programs of the same form.
#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "load/load.h"
#include "support/contains.h"
#include "support/files.h"
#include "support/text.h"
#include "testing/catch.h"
#include "testing/paths.h"
#include "testing/run_cli.h"
#include "testing/sketch.h"

namespace proglint::testing {
namespace {

/// `ops` lead from value 1 to value 9. `T` stands for the input's type.
std::string predictorExport(std::string_view ops, std::string_view type = "float32[2,4,8,8]") {
  std::string text =
      fmt::format("data -> 1:T | name='x'\n{}\nfetch 9 -> 99:T | name='y' col=0", ops);
  for (std::size_t at = 0; (at = text.find(":T", at)) != std::string::npos;) {
    text.replace(++at, 1, type);
  }
  return sketchPir(text);
}

nlohmann::json predictorFindings(const std::string& program, const std::string& target) {
  Lines arguments{"check", "-", "--format", "json", "--select", "default-predictor,no-kernel"};
  if (!target.empty()) arguments.push_back("--target=" + target);
  const CliResult result = runCli(arguments, program);
  INFO(result.err);
  REQUIRE(result.exitCode != 2);
  return result.json()["files"][0]["diagnostics"];
}

Lines pitfallsIn(const std::string& program, const std::string& target = "paddle@3.3") {
  const nlohmann::json found = predictorFindings(program, target);
  return found.empty() ? Lines() : found[0]["data"].value("pitfalls", Lines{found[0]["rule"]});
}

constexpr std::string_view kConv = "p -> 2:float32[4,4,1,1] | w\nconv2d 1 2 -> 3:T\n";

TEST_CASE("a resize fails in the default predictor of 3.3 alone", "[targets][predictor]") {
  const std::string resize = predictorExport("nearest_interp 1 0 0 0 -> 9:float32[2,4,16,16]");
  const nlohmann::json chosen = predictorFindings(resize, "paddle@3.3");
  REQUIRE(chosen.size() == 1);
  CHECK(chosen[0]["severity"] == "error");
  CHECK(chosen[0]["op"] == 1);
  CHECK(chosen[0]["data"]["way_out"] == nlohmann::json{"config.disable_mkldnn()"});
  for (const char* same : {"paddle", "paddle:cpu", "paddle@3.3:cpu"}) {
    CHECK(pitfallsIn(resize, same) == Lines{"resize"});
  }
  for (const char* other : {"paddle@3.3:plain", "paddle:plain", "paddle@3.3:gpu", "paddle@3.2"}) {
    CHECK(pitfallsIn(resize, other).empty());
  }
  CHECK(pitfallsIn(predictorExport("nearest_interp 1 0 0 0 -> 9:T", "float64[2,4,8,8]")).empty());

  const nlohmann::json unasked = predictorFindings(resize, "");
  REQUIRE(unasked.size() == 1);
  CHECK(unasked[0]["severity"] == "warning");
  CHECK(unasked[0]["target"].is_null());
}

TEST_CASE("a summary says where only the plain mode accepts a program", "[targets][predictor]") {
  const std::string path = sourcePath("testdata/default-predictor/ok-plain.json");
  CHECK(hasSubstring(runCli({"summary", path}).out, "3.3:plain"));
}

TEST_CASE("a chain is fused only where each result is read once", "[targets][predictor]") {
  const auto afterConv = [](std::string_view ops) {
    return pitfallsIn(predictorExport(std::string(kConv).append(ops)));
  };
  const Lines crash{"leaky-relu-after-conv"};
  CHECK(afterConv("leaky_relu 3 -> 9:T") == crash);
  CHECK(afterConv("add 1 3 -> 4:T\nleaky_relu 4 -> 9:T") == crash);
  CHECK(afterConv("relu 3 -> 9:T").empty());
  CHECK(afterConv("leaky_relu 3 -> 4:T\nmaximum 3 4 -> 9:T").empty());
  CHECK(afterConv("data -> 4:float32[2,4,1,1] | name='b'\nadd 3 4 -> 5:T\nleaky_relu 5 -> 9:T")
            .empty());
  const std::string_view joined =
      "full -> 6:int32[1] | value=1.0\nconcat 5 6 -> 7:T\nleaky_relu 7 -> 9:T";
  const std::string_view list = "5:vec:float32[2,4,8,8]+float32[2,4,8,8]";
  CHECK(afterConv(fmt::format("conv2d 1 2 -> 4:T\nbuiltin.combine 3 4 -> {}\n{}", list, joined)) ==
        Lines{"leaky-relu-after-convs"});
  CHECK(afterConv(fmt::format("builtin.combine 3 1 -> {}\n{}", list, joined)).empty());
}

TEST_CASE("a factor is dropped after arithmetic on integers", "[targets][predictor]") {
  const auto scaled = [](std::string_view factor, std::string_view bias, std::string_view type) {
    return pitfallsIn(predictorExport(
        fmt::format("add 1 1 -> 2:T\nfull -> 3:float32[1] | value={}\nscale 2 3 -> 9:T | bias={}",
                    factor, bias),
        type));
  };
  CHECK(scaled("3.0", "0.0", "int64[4]") == Lines{"scale-after-arithmetic"});
  CHECK(scaled("1.5", "0.0", "float64[4]") == Lines{"scale-after-arithmetic"});
  CHECK(scaled("3.0", "0.0", "float32[4]").empty());
  CHECK(scaled("3.0", "0.5", "int64[4]").empty());
  CHECK(scaled("1.0", "0.0", "int64[4]").empty());
}

TEST_CASE("an ordinary kernel overwrites a plain oneDNN result", "[targets][predictor]") {
  const Lines overwritten{"overwritten-value"};
  const std::string_view readAgain = "relu 1 -> 2:T\nsin 2 -> 3:T\nadd 2 3 -> 9:T";
  CHECK(pitfallsIn(predictorExport(readAgain)) == overwritten);
  CHECK(pitfallsIn(predictorExport(readAgain, "float32[-1,4]")) == overwritten);
  CHECK(pitfallsIn(predictorExport(readAgain, "float32[2,-1]")).empty());
  CHECK(pitfallsIn(predictorExport(readAgain, "float64[2,4]")).empty());
  CHECK(pitfallsIn(predictorExport("cos 1 -> 2:T\nsin 2 -> 3:T\nadd 2 3 -> 9:T")).empty());
  CHECK(pitfallsIn(predictorExport("relu 1 -> 2:T\ntanh 2 -> 3:T\nsin 2 -> 4:T\nadd 3 4 -> 9:T"))
            .empty());
  SECTION("a convolution leaves a layout that is copied") {
    const std::string ops = std::string(kConv) + "relu 3 -> 4:T\nsin 4 -> 5:T\nadd 4 5 -> 9:T";
    CHECK(pitfallsIn(predictorExport(ops)).empty());
  }
  SECTION("equal ops are merged first") {
    CHECK(pitfallsIn(predictorExport(
              "relu 1 -> 2:T\nsin 2 -> 3:T\nrelu 1 -> 4:T\nadd 4 3 -> 9:T")) == overwritten);
    CHECK(pitfallsIn(predictorExport("relu 1 -> 2:T\nsin 2 -> 3:T\nsin 2 -> 4:T\nadd 3 4 -> 9:T"))
              .empty());
  }
}

/// `yields` gives value 5 in one side of a branch, whose result goes into array 7. `uses` lead from
/// that array, and its position 8, to value 9.
std::string storedFromBranch(std::string_view yields, std::string_view uses) {
  return predictorExport(fmt::format(R"(
      data -> 2:bool[] | name='c'
      if 2 -> 3:T
      {{
      {}
      cf.yield 5
      }}
      {{
      cos 1 -> 6:T
      cf.yield 6
      }}
      create_array -> 7:array:float32[2,4,8,8] | dtype=dtype:float32
      data -> 8:int64[1] | name='i'
      array_write_ 7 3 8 -> 10:array:float32[2,4,8,8]
      {})",
                                     yields, uses));
}

TEST_CASE("a tensor array loses the layout of a branch's oneDNN result", "[targets][predictor]") {
  const Lines lost{"stored-layout"};
  const std::string_view relu = "relu 1 -> 5:T";
  CHECK(pitfallsIn(storedFromBranch(relu, "slice_array_dense 7 8 -> 9:T")) == lost);
  CHECK(pitfallsIn(storedFromBranch(relu, "array_read 7 8 -> 11:T\ntanh 11 -> 9:T")) == lost);
  CHECK(pitfallsIn(storedFromBranch("sin 1 -> 5:T", "array_read 7 8 -> 9:T")).empty());
  CHECK(pitfallsIn(
            storedFromBranch(relu, "array_to_tensor 7 -> 9:T 11:int32[1] | axis=0 use_stack=false"))
            .empty());
  CHECK(pitfallsIn(storedFromBranch(relu, "tanh 3 -> 9:T")).empty());
  CHECK(pitfallsIn(storedFromBranch("hardsigmoid 1 -> 5:T", "array_read 7 8 -> 9:T")).empty());
  CHECK(pitfallsIn(storedFromBranch(relu, "array_read 7 8 -> 11:T\nmatmul 11 1 -> 9:T")).empty());
  SECTION("the element may be a member of a list") {
    const std::string_view joined =
        "array_read 7 8 -> 11:T\nbuiltin.combine 1 11 -> 12:vec:float32[2,4,8,8]+float32[2,4,8,8]\n"
        "stack 12 -> 9:float32[2,2,4,8,8] | axis=0";
    CHECK(pitfallsIn(storedFromBranch(relu, joined)) == lost);
  }
  SECTION("the element may leave a branch too") {
    const std::string_view inBranch =
        "if 2 -> 9:T\n{\narray_read 7 8 -> 11:T\ncf.yield 11\n}\n{\nsin 1 -> 12:T\ncf.yield 12\n}";
    CHECK(pitfallsIn(storedFromBranch(relu, inBranch)) == lost);
  }
  SECTION("`fix` stores a cast of it") {
    const CliResult fixed =
        runCli({"fix", "-", "--target", "paddle@3.3", "--ignore", "schema", "-o", "-"},
               storedFromBranch(relu, "array_read 7 8 -> 9:T"));
    INFO(fixed.err);
    REQUIRE(fixed.exitCode == 0);
    const Program program = loadProgram(fixed.out);
    const auto write = std::ranges::find(program.ops, "array_write_", &Op::name);
    REQUIRE(write != program.ops.end());
    CHECK(std::prev(write)->name == "cast");
    CHECK(write->firstInput("x") == std::prev(write)->writes.front());
  }
}

TEST_CASE("pooling goes wrong only where ceil_mode adds a window", "[targets][predictor]") {
  const auto pooled = [](std::string_view type) {
    return pitfallsIn(predictorExport(
        "full_int_array -> 2:int64[2] | value=[2L,2L]\npool2d 1 2 -> 9:T | strides=[2L,2L] "
        "paddings=[0L,0L] ceil_mode=true exclusive=false pooling_type='avg' adaptive=false "
        "global_pooling=false",
        type));
  };
  CHECK(pooled("float32[1,2,8,7]") == Lines{"pool-inclusive-ceil"});
  CHECK(pooled("float32[1,2,8,8]").empty());
  CHECK(pooled("float32[1,2,-1,-1]").empty());
}

TEST_CASE("uneven padding cuts a window as ceil_mode does", "[targets][predictor]") {
  const auto pooled = [](std::string_view attributes, std::string_view type) {
    return pitfallsIn(predictorExport(
        fmt::format("full_int_array -> 2:int64[2] | value=[2L,2L]\npool2d 1 2 -> 9:T | "
                    "strides=[2L,2L] paddings=[0L,0L] padding_algorithm='SAME' pooling_type='avg' "
                    "adaptive=false global_pooling=false {}",
                    attributes),
        type));
  };
  CHECK(pooled("ceil_mode=false exclusive=false", "float32[1,2,8,7]") ==
        Lines{"pool-inclusive-ceil"});
  CHECK(pooled("ceil_mode=true exclusive=true", "float32[1,2,8,7]") == Lines{"pool-empty-window"});
  CHECK(pooled("ceil_mode=false exclusive=true", "float32[1,2,8,7]").empty());
  CHECK(pooled("ceil_mode=false exclusive=false", "float32[1,2,8,8]").empty());
}

TEST_CASE("a folded dequantize_linear fails in the plain predictor too", "[targets][predictor]") {
  const std::string program = predictorExport(
      "p -> 2:T | w\np -> 3:float32[] | s\ndequantize_linear 2 3 3 3 3 -> 4:T\nadd 1 4 -> 9:T");
  for (const char* target : {"", "paddle@3.3", "paddle@3.3:plain"}) {
    const nlohmann::json found = predictorFindings(program, target);
    REQUIRE(found.size() == 1);
    CHECK(found[0]["severity"] == "error");
    CHECK(hasSubstring(found[0]["help"].get<std::string>(),
                       "call `config.delete_pass(\"constant_folding_pass\")`"));
  }
}

TEST_CASE("a branch is folded only if all sources of its condition are", "[targets][predictor]") {
  const auto branchOn = [](std::string_view source) {
    return predictorExport(fmt::format(
        "{}\ncast 3 -> 4:bool[1] | dtype=dtype:bool\n"
        "if 4 -> 9:T\n{{\nsin 1 -> 5:T\ncf.yield 5\n}}\n{{\ncos 1 -> 6:T\ncf.yield 6\n}}",
        source));
  };
  const std::string folded = branchOn("p -> 3:float32[1] | w");
  CHECK(pitfallsIn(folded) == Lines{"folded-branch"});
  CHECK(pitfallsIn(branchOn("create_array -> 2:array:float32[1] | dtype=dtype:float32\n"
                            "array_length 2 -> 3:int64[1]"))
            .empty());

  const CliResult fixed = runCli(
      {"fix", "-", "-o", "-", "--target", "paddle@3.3", "--ignore", "bad-attribute"}, folded);
  INFO(fixed.err);
  REQUIRE(fixed.exitCode == 0);
  CHECK(hasSubstring(fixed.out, "1.logical_and"));
  CHECK(pitfallsIn(fixed.out).empty());
}

TEST_CASE("a static program cannot use a kernel that only makes a view", "[targets][predictor]") {
  const auto [op, type] = GENERATE(table<std::string, std::string>(
      {{"flatten", "float16[4]"}, {"flatten", "complex64[4]"}, {"diagonal", "int8[4,4]"}}));
  const std::string program = predictorExport(op + " 1 -> 9:T", type);
  CHECK(pitfallsIn(program, "paddle@3.3:plain") == Lines{"no-kernel"});
  CHECK(pitfallsIn(program, "").empty());
}

/// The op types of the program after `fix --target paddle@3.3`, which must leave no pitfall.
Lines opsAfterFix(const std::string& program) {
  TempFolder folder;
  const std::string path = folder.write("m.json", program);
  const CliResult fixed = runCli({"fix", path, "--in-place", "--target", "paddle@3.3"});
  INFO(fixed.out << fixed.err);
  REQUIRE(fixed.exitCode == 0);
  CHECK(pitfallsIn(readFile(toPath(path))).empty());
  const Program loaded = loadProgram(readFile(toPath(path)));
  Lines types;
  for (const Op& op : loaded.ops) types.emplace_back(op.name);
  return types;
}

TEST_CASE("`fix --target` keeps an op from oneDNN, or from being fused", "[predictor][fix]") {
  const std::string overwritten =
      readFile(toPath(sourcePath("testdata/default-predictor/ok-plain.json")));
  CHECK(opsAfterFix(overwritten) == Lines{"data", "relu", "cast", "sin", "cast", "add", "fetch"});
  const std::string fused = sketchPir(R"(
      data -> 1:int64[4] | name='x' shape=dims:[4] dtype=dtype:int64 place=place
      subtract 1 1 -> 2:int64[4]
      abs 2 -> 3:int64[4]
      fetch 3 -> 4:int64[4] | name='y' col=0)");
  CHECK(opsAfterFix(fused) == Lines{"data", "subtract", "assign", "abs", "fetch"});
}

void checkExpectation(const std::string& folder, const std::vector<std::string>& row) {
  Lines arguments;
  for (const std::string_view word : split(row[1], ' ')) {
    arguments.emplace_back(word == "." ? sharedPath(folder + "/" + row[0]) : word);
  }
  // The tests of shapes judge that rule.
  arguments.insert(arguments.end(), {"--format=json", "--no-listing", "--ignore=shape-conflict"});
  const nlohmann::json diagnostics = runCli(arguments).json()["files"][0]["diagnostics"];
  const std::string& expected = row[2];
  const bool warningsCount = expected == "warning" || expected == "quiet";
  bool found = false;
  bool named = false;
  for (const auto& one : diagnostics) {
    if (one["severity"] != "error" && (one["severity"] != "warning" || !warningsCount)) continue;
    found = true;
    for (const auto word : split(row[3], '|')) named = named || hasSubstring(one.dump(), word);
  }
  INFO(row[0] << ": " << row[1] << "\n" << diagnostics.dump(1));
  CHECK((expected == "error" || expected == "warning" ? named : !found));
}

TEST_CASE("verdicts equal the predictor's on real exports", "[shared][predictor]") {
  if (!sharedIsPresent()) return;
  for (const auto& row : sharedTable("exports/CASES.tsv")) {
    // Its fault is one of shapes, and no target's.
    if (row[0] != "ocr-rec-nrtr") checkExpectation("exports", row);
  }
  for (const auto& row : sharedTable("faults/CASES.tsv")) {
    if (hasSubstring(row[1], "--target") || hasSubstring(row[4], "constant_folding_pass")) {
      checkExpectation("faults", row);
    }
  }
}

}  // namespace
}  // namespace proglint::testing
