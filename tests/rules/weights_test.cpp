#include <fmt/format.h>

#include <limits>
#include <map>
#include <nlohmann/json.hpp>

#include "load/desc/text_form.h"
#include "load/file_kind.h"
#include "load/find/weights.h"
#include "testing/catch.h"
#include "testing/paths.h"
#include "testing/run_cli.h"
#include "testing/sketch.h"
#include "testing/weights_files.h"

namespace proglint::testing {
namespace {

using FolderContent = std::map<std::string, std::string>;

constexpr float kStoredNan = std::numeric_limits<float>::quiet_NaN();
constexpr float kStoredInfinity = std::numeric_limits<float>::infinity();

std::string linearExport(const std::string& more = "", const std::string& matrix = "float32[2,2]") {
  return sketch("var w " + matrix + R"( persistable
    var x,h,y float32[-1,2]
    var b float32[2] persistable
    feed x 0
    matmul_v2 X=x Y=w -> Out=h
    elementwise_add X=h Y=b -> Out=y
    fetch y 0
  )" + more);
}

std::string biasRecord() { return floatRecord({2}, {1, 2}); }
std::string matrixRecord(float last = 4) { return floatRecord({2, 2}, {1, 2, 3, last}); }

std::string lfsPointerTo(std::size_t size) {
  return fmt::format("version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize {}\n", size);
}

/// Each finding of the group as "severity rule problem variable", then the rules skipped.
Lines weightsVerdict(const std::string& program, const FolderContent& files,
                     const std::vector<std::string>& flags = {}, std::string name = "") {
  if (name.empty()) name = identifyFile(program) == FileKind::PirJson ? "m.json" : "m.pdmodel";
  TempFolder folder;
  for (const auto& [file, content] : files) folder.write(file, content);
  const bool isText = identifyFile(program) == FileKind::ProgramText;
  const std::string bytes = isText ? encodeTextForm(program).encoded : program;
  std::vector<std::string> arguments{"check", folder.write(name, bytes), "--format", "json"};
  for (const std::string& flag : flags) {
    arguments.push_back(flag.starts_with('-') ? flag : folder.path(flag));
  }
  const nlohmann::json report = runCli(arguments).json()["files"][0];
  Lines lines;
  for (const auto& found : report["diagnostics"]) {
    const std::string rule = found["rule"];
    if (!rule.starts_with("weights-")) continue;
    lines.push_back(found["severity"].get<std::string>() + " " + rule.substr(8));
    if (found["data"].contains("problem")) lines.back() += " " + found["data"].value("problem", "");
    if (!found["variable"].is_null()) lines.back() += " " + found.value("variable", "");
  }
  for (const auto& skipped : report["skipped"]) {
    const std::string rule = skipped["rule"];
    if (rule.starts_with("weights-")) lines.push_back("skipped " + rule.substr(8));
  }
  return lines;
}

std::string firstWeightsFinding(const std::string& weights,
                                const std::string& program = linearExport()) {
  const Lines lines = weightsVerdict(program, {{"m.pdiparams", weights}});
  return lines.empty() ? "" : lines.front();
}

TEST_CASE("weights are found in each of their layouts", "[weights]") {
  const std::string bad = biasRecord() + matrixRecord(kStoredNan);
  const Lines found{"error nonfinite nan w"};
  const FolderContent separate{{"p/b", biasRecord()}, {"p/w", matrixRecord(kStoredNan)}};
  CHECK(weightsVerdict(linearExport(), {{"m.pdiparams", bad}}) == found);
  CHECK(weightsVerdict(linearExport(), {{"__params__", bad}}, {}, "__model__") == found);
  CHECK(weightsVerdict(linearExport(), {{"params", bad}}, {}, "model") == found);
  CHECK(weightsVerdict(linearExport(), separate, {}, "p/__model__") == found);
  CHECK(weightsVerdict(linearExport(), separate, {"--weights", "p"}) == found);
  CHECK(weightsVerdict(linearExport(), {{"p/any", bad}}, {"--weights", "p/any"}) == found);
  CHECK(weightsVerdict(linearExport(), {{"p/m.pdiparams", bad}}, {"--weights", "p"}) == found);
  CHECK(weightsVerdict(linearExport(), {{"params", bad}}).front() == "warning missing");
}

TEST_CASE("a file for each variable is found however many there are", "[weights]") {
  for (const int count : {1, 20, 100}) {
    std::string declarations;
    FolderContent files{{"b", biasRecord()}, {"w", matrixRecord(kStoredNan)}};
    for (int number = 0; number < count; ++number) {
      declarations += fmt::format("var p{} float32[2] persistable\n", number);
      files[fmt::format("p{}", number)] = biasRecord();
    }
    INFO(count);
    CHECK(weightsVerdict(linearExport(declarations), files, {}, "__model__") ==
          Lines{"error nonfinite nan w"});
  }
}

TEST_CASE("a program in Git LFS is not taken for the weights of another", "[weights]") {
  TempFolder folder;
  folder.write("__model__", encodeTextForm(linearExport()).encoded);
  for (const char* name : {"other.json", "other.pb", "other.pbtxt", "other.pdmodel"}) {
    const std::string pointer = folder.write(name, lfsPointerTo(100));
    const nlohmann::json report = runCli({"check", pointer, "--format", "json"}).json()["files"][0];
    CHECK(report["path"] == pointer);
    CHECK(report["diagnostics"][0]["rule"] == "wrong-file-kind");
  }
}

TEST_CASE("rules that have no weights are skipped, not passed", "[weights]") {
  CHECK(weightsVerdict(linearExport(), {}) == Lines{"warning missing", "skipped lfs-pointer",
                                                    "skipped mismatch", "skipped nonfinite",
                                                    "skipped untrained"});
  CHECK(weightsVerdict(linearExport(), {{"m.pdiparams", "junk"}}, {"--no-weights"}) ==
        Lines{"skipped lfs-pointer", "skipped mismatch", "skipped missing", "skipped nonfinite",
              "skipped untrained"});
  CHECK(findingsIn(linearExport(), "weights-missing").empty());
  const std::string noParameters = sketch("var x float32[1]\nfeed x 0\nfetch x 0");
  CHECK(weightsVerdict(noParameters, {}).empty());
  CHECK(weightsVerdict(noParameters, {{"m.pdiparams", ""}}).empty());
}

TEST_CASE("the first record that differs is named", "[weights]") {
  const std::string good = biasRecord() + matrixRecord();
  CHECK(firstWeightsFinding(good).empty());
  CHECK(firstWeightsFinding("") == "error mismatch absent b");
  CHECK(firstWeightsFinding(biasRecord()) == "error mismatch absent w");
  CHECK(firstWeightsFinding(good + biasRecord()) == "error mismatch extra");
  CHECK(firstWeightsFinding(good + "\n") == "error mismatch extra");
  CHECK(firstWeightsFinding(good.substr(0, good.size() - 1)) == "error mismatch truncated w");
  CHECK(firstWeightsFinding(biasRecord() + "junk in place of a record") ==
        "error mismatch malformed w");
  CHECK(firstWeightsFinding(biasRecord() + floatRecord({3, 1}, {1, 2, 3})) ==
        "error mismatch shape w");
  CHECK(firstWeightsFinding(biasRecord() + denseRecord(Stored::Int8, {2, 2}, "abcd")) ==
        "error mismatch dtype w");
  CHECK(firstWeightsFinding("\x80\x04}q.") == "error mismatch not-weights");
  CHECK(weightsVerdict(linearExport(), {{"w", matrixRecord()}}).front() ==
        "error mismatch absent b");
}

TEST_CASE("a declaration that alone is wrong is a warning", "[weights]") {
  const auto declaring = [](const std::string& type) { return linearExport("", type); };
  const std::string good = biasRecord() + matrixRecord();
  CHECK(firstWeightsFinding(good, declaring("float32[3,2]")) == "warning mismatch shape w");
  CHECK(firstWeightsFinding(good, declaring("float16[2,2]")) == "warning mismatch dtype w");
  CHECK(firstWeightsFinding(floatRecord({1, 2}, {1, 2}) + matrixRecord()) ==
        "warning mismatch shape b");
  // This one runs too, but adds one number where the program has two.
  CHECK(firstWeightsFinding(floatRecord({1}, {1}) + matrixRecord()) == "error mismatch shape b");
}

TEST_CASE("a pointer's size is compared with the program", "[weights]") {
  const std::size_t size = biasRecord().size() + matrixRecord().size();
  CHECK(weightsVerdict(linearExport(), {{"m.pdiparams", lfsPointerTo(size)}}) ==
        Lines{"warning lfs-pointer", "skipped mismatch", "skipped nonfinite", "skipped untrained"});
  CHECK(weightsVerdict(linearExport(), {{"m.pdiparams", lfsPointerTo(size + 4)}}) ==
        Lines{"warning lfs-pointer", "error mismatch size", "skipped nonfinite",
              "skipped untrained"});
  CHECK(weightsVerdict(linearExport(), {{"b", biasRecord()}, {"w", lfsPointerTo(42)}}) ==
        Lines{"warning lfs-pointer", "skipped mismatch", "skipped nonfinite", "skipped untrained"});
}

TEST_CASE("the records are those that Paddle's loaders ask for", "[weights]") {
  const std::string good = biasRecord() + matrixRecord();
  const std::string unread = linearExport("var Z float32[-1] persistable");
  CHECK(firstWeightsFinding(floatRecord({1}, {0}) + good, unread).empty());
  CHECK(firstWeightsFinding(good, linearExport("var r reader persistable")).empty());
  CHECK(firstWeightsFinding(good, linearExport("block 0\nvar w float32[2,2] persistable")).empty());
  CHECK(firstWeightsFinding(good, linearExport("var s scopes persistable")) ==
        "error mismatch not-storable s");
  const std::string inner = linearExport("block 0\nvar z float32[2] persistable");
  CHECK(firstWeightsFinding(good, inner) == "error mismatch sub-block z");
  CHECK(firstWeightsFinding(good + biasRecord(), inner) == "error mismatch sub-block z");
}

TEST_CASE("an int8 record is right where dequantize_linear reads it", "[weights]") {
  const std::string program = sketch(R"(
    var w,s,z float32[2] persistable
    var y float32[2]
    dequantize_linear X=w Scale=s ZeroPoint=z -> Y=y
    fetch y 0)");
  const std::string int8 = denseRecord(Stored::Int8, {2}, "ab");
  CHECK(firstWeightsFinding(biasRecord() + int8 + biasRecord(), program).empty());
  CHECK(firstWeightsFinding(int8 + int8 + biasRecord(), program).ends_with("mismatch dtype s"));
}

TEST_CASE("PIR weights hold persistable parameters and data by name", "[weights]") {
  const std::string program = sketchPir(R"(
    p -> 1:float32[2,2] | w
    data -> 2:float32[2] | name='b' persistable
    add 1 2 -> 3:float32[2,2]
    fetch 3 -> 4:float32[2,2] | name='y' col=0)");
  CHECK(firstWeightsFinding(biasRecord() + matrixRecord(), program).empty());
  CHECK(firstWeightsFinding(biasRecord(), program) == "error mismatch absent w");
  auto untrainable = nlohmann::json::parse(program);
  untrainable["program"]["regions"][0]["blocks"][0]["ops"][0].erase("OA");
  // That is read-before-write's finding, and the record too many only follows from it.
  CHECK(firstWeightsFinding(biasRecord() + matrixRecord(), untrainable.dump()) ==
        "skipped mismatch");
}

TEST_CASE("values are judged by what they do to the results", "[weights]") {
  CHECK(firstWeightsFinding(biasRecord() + matrixRecord(-kStoredInfinity)) ==
        "warning nonfinite infinity w");
  CHECK(firstWeightsFinding(floatRecord({2}, {0, -kStoredInfinity}) + matrixRecord()).empty());
  CHECK(firstWeightsFinding(biasRecord() + matrixRecord() + floatRecord({1}, {kStoredNan}),
                            linearExport("var z float32[1] persistable")) ==
        "warning nonfinite nan z");
  const std::string norm = sketch(R"(
    var x,y float32[1,2,1,1]
    var b,m,s,v float32[2] persistable
    feed x 0
    batch_norm X=x Scale=s Bias=b Mean=m Variance=v -> Y=y | is_test=true epsilon=0.001
    fetch y 0)");
  const std::string others = biasRecord() + floatRecord({2}, {-5, -5}) + biasRecord();
  CHECK(firstWeightsFinding(others + floatRecord({2}, {0, 1}), norm).empty());
  CHECK(firstWeightsFinding(others + floatRecord({2}, {-0.0001F, 1}), norm) ==
        "warning nonfinite negative-variance v");
  CHECK(firstWeightsFinding(others + floatRecord({2}, {1, -0.01F}), norm) ==
        "error nonfinite negative-variance v");
}

TEST_CASE("a variable's name cannot lead out of the weights folder", "[weights]") {
  CHECK(variableFile("dir", "scope/w") == std::filesystem::path("dir") / "scope/w");
  for (const char* name : {"../w", "a/../../w", "/w", ""}) CHECK_FALSE(variableFile("dir", name));
}

TEST_CASE("a weights file leads to its programs", "[weights]") {
  TempFolder folder;
  const Lines both{folder.write("a.b.json", ""), folder.write("a.b.pdmodel", "")};
  const Lines old{folder.write("__model__", "")};
  CHECK(programsOfWeights(folder.path("a.b.pdiparams")) == both);
  CHECK(programsOfWeights(folder.path("fc_0.w_0")) == old);
  CHECK(programsOfWeights(folder.path("c.pdiparams")).empty());
}

}  // namespace
}  // namespace proglint::testing
