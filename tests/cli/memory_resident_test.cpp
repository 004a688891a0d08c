// `python3 -m tests.conformance resident --record` writes testdata/recorded/memory.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <nlohmann/json.hpp>
#include <numeric>

#include "support/contains.h"
#include "support/files.h"
#include "support/text.h"
#include "tests/testing/catch.h"
#include "tests/testing/paths.h"
#include "tests/testing/run_cli.h"
#include "tests/testing/sketch.h"

namespace proglint::testing {
namespace {

using Numbers = std::vector<std::int64_t>;

nlohmann::json residentReport(const std::string& path, Lines flags, const std::string& input = "") {
  flags.insert(flags.begin(), {"memory", path, "--format=json"});
  return runCli(flags, input).json()["files"][0];
}

double ratioOf(const nlohmann::json& ours, double measured) {
  return ours.get<double>() / measured;
}

/// Calls `visit` with Paddle's answer and our report, for each recorded program.
void forEachRecording(
    const std::function<void(const nlohmann::json&, const nlohmann::json&)>& visit) {
  const std::string folder = sourcePath("testdata/recorded/memory/");
  const std::string answers = readFile(toPath(folder + "answers.jsonl"));
  for (const std::string_view line : split(answers, '\n')) {
    if (line.empty()) continue;
    const auto answer = nlohmann::json::parse(line);
    INFO(answer["program"]);
    visit(answer, residentReport(folder + answer["program"].get<std::string>(),
                                 answer["arguments"].get<Lines>()));
  }
}

TEST_CASE("The resident figures are near what Paddle's predictor grew by", "[memory][recorded]") {
  int compared = 0;
  forEachRecording([&](const nlohmann::json& paddle, const nlohmann::json& ours) {
    // The others have tensors of a few bytes.
    if (!ours["bounded"].empty()) return;
    ++compared;
    CHECK(std::abs(ratioOf(ours["resident_plain_bytes"], paddle["plain"]) - 1) <= 0.2);
    CHECK(std::abs(ratioOf(ours["resident_default_bytes"], paddle["default"]) - 1) <= 0.3);
    CHECK(ours["resident_bytes"] ==
          std::max(ours["resident_plain_bytes"], ours["resident_default_bytes"]));
    for (const std::string mode : {"plain", "default"}) {
      std::int64_t sum = 0;
      for (const auto& bytes : ours["resident"][mode]["parts"]) sum += bytes.get<std::int64_t>();
      CHECK(ours["resident_" + mode + "_bytes"] == sum);
    }
  });
  CHECK(compared == 6);
}

TEST_CASE("No tensor that Paddle wrote exceeds its bound, and the largest reaches it",
          "[memory][recorded]") {
  const auto count = [](const Numbers& dims) {
    return std::accumulate(dims.begin(), dims.end(), std::int64_t{1}, std::multiplies());
  };
  int compared = 0;
  forEachRecording([&](const nlohmann::json& paddle, const nlohmann::json& ours) {
    if (ours["bounded"].empty()) return;
    ++compared;
    CHECK(!ours["upper_bound_bytes"].is_null());
    std::int64_t largestWritten = 0;
    for (const auto& written : paddle["tensors"]) {
      const auto dims = written[1].get<Numbers>();
      largestWritten = std::max(largestWritten, count(dims));
      INFO(written);
      CHECK(std::ranges::any_of(ours["tensors"], [&](const nlohmann::json& tensor) {
        return tensor["dtype"] == written[0] &&
               std::ranges::equal(dims, tensor["shape"].get<Numbers>(), std::less_equal());
      }));
    }
    for (const auto& tensor : ours["tensors"]) {
      // Paddle 2 shows the tensors of the top block only.
      if (ours["format"] != "pir" && tensor["block"] != 0) continue;
      if (contains(ours["bounded"].get<Lines>(), tensor["name"].get<std::string>()))
        CHECK(count(tensor["shape"].get<Numbers>()) <= largestWritten);
    }
  });
  CHECK(compared == 8);
}

TEST_CASE("A convolution unfolds one image when plain, and oneDNN copies its operands",
          "[memory]") {
  const auto file = residentReport("-", {"--batch=2"}, sketch(R"(
    var x float32[-1,8,400,400]
    var w float32[4,8,3,3] persistable
    var y float32[-1,4,400,400]
    feed x 0
    conv2d Input=x Filter=w -> Output=y | paddings=[1,1]
    fetch y 0)"));
  constexpr int kArea = 400 * 400 * 4;
  const auto& plain = file["resident"]["plain"]["parts"];
  CHECK(plain["inputs"] == 2 * 8 * kArea);
  CHECK(plain["tensors"] == 2 * 4 * kArea);
  CHECK(plain["workspace"] == 8 * 3 * 3 * kArea);
  CHECK(file["resident"]["plain"]["op_type"] == "conv2d");
  const auto& byDefault = file["resident"]["default"]["parts"];
  CHECK(byDefault["workspace"] == 0);
  // The input and the filter on their way in, and the result on its way out.
  CHECK(byDefault["reordered"] == 2 * 8 * kArea + 4 * 8 * 3 * 3 * 4 + 2 * 4 * kArea);
}

TEST_CASE("oneDNN changes the layout before and after a dilated depthwise convolution",
          "[memory]") {
  const auto reordered = [](const std::string& attributes) {
    const auto file = residentReport("-", {},
                                     sketch(R"(
      var x,a,b,c float32[1,8,100,100]
      var u,w float32[8,8,1,1] persistable
      var v float32[8,1,3,3] persistable
      feed x 0
      conv2d Input=x Filter=u -> Output=a
      depthwise_conv2d Input=a Filter=v -> Output=b | groups=8 )" +
                                            attributes + R"(
      conv2d Input=b Filter=w -> Output=c
      fetch c 0)"));
    return file["resident"]["default"]["parts"]["reordered"].get<std::int64_t>();
  };
  CHECK(reordered("paddings=[2,2] dilations=[2,2]") - reordered("paddings=[1,1] dilations=[1,1]") ==
        2 * 8 * 100 * 100 * 4);
}

TEST_CASE("PIR's executor grows with the pairs of ops that depend on each other", "[memory]") {
  constexpr int kOps = 3000;
  const auto plainMebibytes = [](bool isChain) {
    std::string notation = "data -> 1:float32[2,8] | name='x'\n";
    for (int i = 1; i <= kOps; ++i)
      notation += fmt::format("sin {} -> {}:float32[2,8]\n", isChain ? i : 1, i + 1);
    notation += fmt::format("fetch {} -> {}:float32[2,8] | name='y' col=0", kOps + 1, kOps + 2);
    return residentReport("-", {}, sketchPir(notation))["resident_plain_bytes"].get<double>() /
           (1 << 20);
  };
  // Paddle 3.3.1 grew by 398 MiB for the chain, and by 19 MiB for as many ops side by side.
  CHECK(plainMebibytes(true) == Approx(398).epsilon(0.1));
  CHECK(plainMebibytes(false) < 2 * 19);
}

TEST_CASE("Text leads with the resident figure, or says why there is none", "[memory]") {
  const std::string text =
      runCli({"memory", sourcePath("testdata/recorded/memory/convolutions-batch-pir.json")}).out;
  CHECK(text.find("  resident ") < text.find("  needs "));
  CHECK(hasSubstring(text, "kernel workspace"));
  CHECK(hasSubstring(runCli({"memory", "-"}, sketch("var x,y float32[4]\nrelu X=x -> Out=y")).out,
                     "Resident memory is not estimated, because"));
}

TEST_CASE("The resident figures are near the growth of real exports", "[memory][shared]") {
  if (!sharedIsPresent()) return;
  std::vector<double> plain;
  std::vector<double> byDefault;
  for (const auto& row : sharedTable("exports/RUNS.tsv")) {
    if (row[6] == "-") continue;
    INFO(row[0]);
    Lines flags;
    for (const std::string_view shape : split(row[5], ';'))
      flags.push_back("--shape=" + std::string(shape));
    const auto file = residentReport(sharedPath("exports/" + row[0]), flags);
    REQUIRE(!file["upper_bound_bytes"].is_null());
    plain.push_back(ratioOf(file["resident_plain_bytes"], std::stod(row[6])));
    CHECK(ratioOf(file["resident_bytes"], std::stod(row[6])) >= 0.75);
    if (row[7] == "-") continue;
    byDefault.push_back(ratioOf(file["resident_default_bytes"], std::stod(row[7])));
    CHECK(ratioOf(file["resident_bytes"], std::stod(row[7])) >= 0.75);
  }
  const auto mostlyWithin = [](const std::vector<double>& ratios, double tolerance) {
    const auto near = [&](double ratio) { return std::abs(ratio - 1) <= tolerance; };
    return !ratios.empty() && 10 * std::ranges::count_if(ratios, near) >= 9 * std::ssize(ratios);
  };
  CHECK(mostlyWithin(plain, 0.2));
  CHECK(mostlyWithin(byDefault, 0.3));
}

}  // namespace
}  // namespace proglint::testing
