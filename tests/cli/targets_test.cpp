// The expected verdicts are those of the real tools on programs of the same form.
#include <fmt/format.h>

#include <map>
#include <nlohmann/json.hpp>

#include "support/contains.h"
#include "support/text.h"
#include "testing/catch.h"
#include "testing/json_schema.h"
#include "testing/paths.h"
#include "testing/run_cli.h"
#include "testing/sketch.h"

namespace proglint::testing {
namespace {

nlohmann::json reportForTarget(const std::string& program, const std::string& target) {
  const CliResult result =
      runCli({"check", "-", "--format", "json", "--select", "target", "--target", target}, program);
  INFO(result.err);
  REQUIRE(result.exitCode != 2);
  return result.json()["files"][0];
}

/// "error[rule] -> release that will do", or "ok".
std::string targetVerdict(const std::string& program, const std::string& target) {
  const nlohmann::json report = reportForTarget(program, target);
  std::string verdict;
  for (const auto& found : report["diagnostics"]) {
    verdict += fmt::format("{}[{}]", found.value("severity", ""), found.value("rule", ""));
    const auto other = found["data"].value("accepted_by", nlohmann::json());
    if (other.is_string()) verdict += " -> " + other.get<std::string>();
  }
  return verdict.empty() ? "ok" : verdict;
}

std::string exportOfOp(std::string_view op, std::string_view type = "float32[2,4,8,8]") {
  return sketch(fmt::format("var x,y {}\nfeed x 0\n{}\nfetch y 0", type, op));
}

std::string pirExportOfOp(std::string_view op, int version) {
  std::string text = sketchPir(fmt::format(
      "data -> 1:float32[2] | name='x'\n{}\nfetch 2 -> 3:float32[2] | name='y' col=0", op));
  const std::string_view written = "\"version\":4";
  return text.replace(text.find(written), written.size(), fmt::format("\"version\":{}", version));
}

TEST_CASE("`targets` lists what `--target` takes", "[targets]") {
  const CliResult listed = runCli({"targets", "--format", "json"});
  CHECK(schemaViolations(listed.out, "docs/schemas/targets.schema.json").empty());
  const std::string text = runCli({"targets"}).out;
  const nlohmann::json targets = listed.json()["targets"];
  CHECK(targets.size() >= 10);
  for (const auto& target : targets) {
    CHECK(hasSubstring(text, target.value("target", "?")));
    CHECK(targetVerdict(exportOfOp("relu X=x -> Out=y"), target["target"]) == "ok");
  }
}

TEST_CASE("an unknown target is a usage error", "[targets]") {
  const CliResult result =
      runCli({"check", "-", "--target", "paddle@1.8"}, exportOfOp("relu X=x -> Out=y"));
  CHECK(result.exitCode == 2);
  CHECK(hasSubstring(result.err, "paddle@2.5"));
  CHECK(result.out.empty());
}

TEST_CASE("one finding has every offending op with its count and first place", "[targets]") {
  const nlohmann::json found = reportForTarget(sketch(R"(
      var x,a,b,c,y float32[2]
      feed x 0
      erf X=x -> Out=a
      relu X=a -> Out=b
      tan X=b -> Out=c
      erf X=c -> Out=y
      fetch y 0)"),
                                               "openvino@2026.5")["diagnostics"];
  REQUIRE(found.size() == 1);
  CHECK(found[0]["target"] == "openvino@2026.5");
  CHECK(found[0]["op"] == 1);
  CHECK(found[0]["related"][0]["op"] == 3);
  CHECK(found[0]["data"]["ops"] == nlohmann::json{"erf", "tan"});
  CHECK(found[0]["data"]["obstacles"][0]["count"] == 2);
  CHECK(found[0]["data"]["obstacles"][1]["op"] == 3);
}

TEST_CASE("PIR attribute types that changed need the release that changed them", "[targets]") {
  const std::string wide = "leaky_relu 1 -> 2:float32[2] | negative_slope=0.5";
  std::string fromLatest = pirExportOfOp(wide, 4);
  fromLatest.replace(fromLatest.find("a_f32"), 5, "a_f64");
  CHECK(targetVerdict(fromLatest, "paddle@3.0") == "error[runtime-too-old] -> paddle@3.3");
  CHECK(targetVerdict(fromLatest, "paddle@3.3") == "ok");
  CHECK(targetVerdict(fromLatest, "paddle@2.6") == "error[unsupported-format] -> paddle@3.3");
  // Loading upgrades an older file.
  CHECK(targetVerdict(pirExportOfOp(wide, 1), "paddle@3.3") == "ok");
}

TEST_CASE("a file version above the release's own is only a warning", "[targets]") {
  const std::string relu = "relu 1 -> 2:float32[2]";
  CHECK(targetVerdict(pirExportOfOp(relu, 2), "paddle@3.0") == "warning[runtime-too-old]");
  CHECK(targetVerdict(pirExportOfOp(relu, 2), "paddle@3.1") == "ok");
  CHECK(findingsIn(pirExportOfOp(relu, 4), "runtime-too-old").empty());
  CHECK(findingsIn(pirExportOfOp(relu, 5), "runtime-too-old").size() == 1);
  CHECK(findingsIn(pirExportOfOp(relu, 5), "runtime-too-old", {"--target", "paddle@3.3"}).size() ==
        1);
  const std::string desc = exportOfOp("relu X=x -> Out=y") + "version { version: 3001000 }";
  CHECK(targetVerdict(desc, "paddle@3.0") == "warning[runtime-too-old]");
  CHECK(targetVerdict(desc, "paddle@3.1") == "ok");
}

TEST_CASE("ops that came later or were removed name the release that has them", "[targets]") {
  CHECK(targetVerdict(pirExportOfOp("rint 1 -> 2:float32[2]", 3), "paddle@3.0")
            .starts_with("error[runtime-too-old] -> paddle@3."));
  const std::string removed = exportOfOp("pad2d X=x -> Out=y");
  CHECK(targetVerdict(removed, "paddle@2.6") == "ok");
  CHECK(targetVerdict(removed, "paddle@3.3") == "error[unsupported-op] -> paddle@2.6");
  CHECK(targetVerdict(exportOfOp("ours X=x -> Out=y"), "paddle@3.3") == "error[unsupported-op]");
  CHECK(targetVerdict(pirExportOfOp("custom_op.ours 1 -> 2:float32[2]", 4), "paddle@3.3") == "ok");
}

TEST_CASE("a ProgramDesc can be too new by a type or an op version", "[targets]") {
  const std::string any = "reduce_any X=x -> Out=y | dim=";
  CHECK(targetVerdict(exportOfOp(any + "[1L]", "bool[2,2]"), "paddle@2.5") ==
        "error[runtime-too-old] -> paddle@2.6");
  CHECK(targetVerdict(exportOfOp(any + "[1]", "bool[2,2]"), "paddle@2.5") == "ok");
  const std::string constant =
      exportOfOp("assign_value -> Out=y | dtype=5\nelementwise_add X=x Y=y -> Out=y") +
      R"(op_version_map { pair { op_name: "assign_value" op_version { version: 1 } } })";
  CHECK(targetVerdict(constant, "paddle@2.6") == "error[runtime-too-old] -> paddle@3.0");
  const std::string float8 = R"(blocks { idx: 0 parent_idx: -1 vars { name: "w" type {
      type: DENSE_TENSOR dense_tensor { tensor { data_type: FP8_E5M2 } } } } })";
  CHECK(targetVerdict(float8, "paddle@2.6") == "error[runtime-too-old] -> paddle@3.0");
  CHECK(targetVerdict(float8, "openvino@2026.5") == "error[unsupported-format]");
}

TEST_CASE("a converter can refuse the file, or one use of an op", "[targets]") {
  const std::string relu = exportOfOp("relu X=x -> Out=y");
  CHECK(targetVerdict(relu + "version { version: 1008005 }", "openvino@2026.5") ==
        "error[unsupported-format]");
  CHECK(targetVerdict(relu + "version { version: 0 }", "openvino@2026.5") == "ok");
  CHECK(targetVerdict(sketch("var w rows:float32[2,2] persistable"), "paddlelite@2.13") ==
        "error[unsupported-format]");
  CHECK(targetVerdict(exportOfOp("relu X=x -> Out=x"), "paddle2onnx@2.1") ==
        "error[unsupported-op] -> paddle2onnx@1.3");

  const auto pool = [](std::string_view size, std::string_view type) {
    const std::string op = fmt::format(
        "pool2d X=x -> Out=y | adaptive=true ksize={} strides=[1,1] paddings=[0,0] "
        "pooling_type='avg' global_pooling=false ceil_mode=false data_format='NCHW'",
        size);
    return targetVerdict(exportOfOp(op, type), "paddle2onnx@2.1");
  };
  CHECK(pool("[2,2]", "float32[1,4,-1,-1]").starts_with("error[unsupported-op]"));
  CHECK(pool("[1,1]", "float32[1,4,-1,-1]") == "ok");
  CHECK(pool("[2,2]", "float32[-1,4,8,8]") == "ok");
}

TEST_CASE("ops and kernels depend on the device", "[targets]") {
  const std::string conv = exportOfOp("conv3d Input=x -> Output=y");
  CHECK(targetVerdict(conv, "paddlelite@2.13") == "error[unsupported-op]");
  CHECK(targetVerdict(conv, "paddlelite@2.13:xpu") == "ok");

  const std::string gpuOnly = exportOfOp("sync_batch_norm X=x -> Y=y");
  CHECK(targetVerdict(gpuOnly, "paddle@2.6") == "error[no-kernel]");
  CHECK(targetVerdict(gpuOnly, "paddle@2.6:gpu") == "ok");
  CHECK(reportForTarget(gpuOnly, "paddle@3.3:gpu")["skipped"][0]["rule"] == "no-kernel");
  for (const char* op : {"arg_max X=x -> Out=i | dtype=3", "reduce_sum X=x -> Out=y"}) {
    const std::string half = sketch(fmt::format("var x,y float16[2]\nvar i int64[]\n{}", op));
    CHECK(targetVerdict(half, "paddle@2.6") == "error[no-kernel]");
    CHECK(targetVerdict(half, "paddle@2.6:gpu") == "ok");
  }
  // The float32 statistics do not choose the kernel.
  CHECK(
      targetVerdict(sketch("var x,y float16[2,2]\nvar s float32[2]\nbatch_norm X=x Scale=s -> Y=y"),
                    "paddle@2.6") == "error[no-kernel]");
}

TEST_CASE("a list of ops names PIR's with or without the dialect", "[targets]") {
  TempFolder folder;
  const std::string program = pirExportOfOp("relu 1 -> 2:float32[2]", 4);
  CHECK(targetVerdict(program, folder.write("a", "relu")) == "ok");
  CHECK(targetVerdict(program, folder.write("b", "pd_op.relu")) == "ok");
  CHECK(targetVerdict(program, folder.write("c", "tanh")) == "error[unsupported-op]");
}

TEST_CASE("verdicts equal the converters' on published programs", "[shared][targets]") {
  if (!sharedIsPresent()) return;
  std::map<std::string, std::vector<std::vector<std::string>>> rowsByFile;
  for (auto& row : sharedTable("targets.tsv")) {
    rowsByFile[sharedPath("corpus/" + row[0] + "/" + row[1])].push_back(std::move(row));
  }
  std::size_t unexplained = 0;
  for (const auto& [file, rows] : rowsByFile) {
    Lines arguments{"check", file, "--format", "json", "--no-listing", "--select", "target"};
    for (const auto& row : rows) arguments.push_back("--target=" + row[2]);
    const nlohmann::json diagnostics = runCli(arguments).json()["files"][0]["diagnostics"];
    for (const auto& row : rows) {
      bool refused = false;
      Lines named{"-"};
      for (const auto& found : diagnostics) {
        if (found["severity"] != "error" || !row[2].starts_with(found.value("target", "")))
          continue;
        // These verdicts say only whether a model was written, and not what it computes.
        if (found["data"].contains("pitfalls")) continue;
        refused = true;
        for (const auto& op : found["data"].value("ops", Lines())) named.push_back(op);
      }
      INFO(row[0] << " for " << row[2]);
      if (row[3] == "error") {
        unexplained += refused ? 0 : 1;
        continue;
      }
      CHECK(refused == (row[3] != "converts"));
      for (const std::string_view op : split(row[4], ',')) CHECK(contains(named, op));
    }
  }
  // OpenVINO's own shape inference fails on one program.
  CHECK(unexplained <= 1);
}

}  // namespace
}  // namespace proglint::testing
