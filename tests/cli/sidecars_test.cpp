#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "support/contains.h"
#include "testing/catch.h"
#include "testing/paths.h"
#include "testing/run_cli.h"
#include "testing/sketch.h"

namespace proglint::testing {
namespace {

/// Takes only pictures of 64 by 32, and finds boxes of 3 classes.
std::string tinyDetector(std::string_view input = "image") {
  return sketch(fmt::format(R"(
    var {0} float32[-1,3,-1,-1]
    var grid float32[64,32] persistable
    var boxes float32[1,2048,4] persistable
    var sum float32[-1,3,64,32]
    var scores float32[-1,3,2048]
    var out float32[-1,6]
    feed {0} 0
    elementwise_add X={0} Y=grid -> Out=sum | axis=-1
    reshape2 X=sum -> Out=scores | shape=[0,3,2048]
    multiclass_nms BBoxes=boxes Scores=scores -> Out=out | background_label=-1 {1}
    fetch out 0)",
                            input, "score_threshold=0.5 nms_top_k=9 keep_top_k=9"));
}

/// The findings in a sidecar, each as "error sidecar-size 3", which ends with its line.
Lines sidecarFindings(std::string_view name, std::string_view content,
                      const std::string& program = tinyDetector()) {
  TempFolder folder;
  const std::string path = folder.write(name, content);
  const auto report =
      runCli({"check", folder.write("1/model.pbtxt", program), "--format", "json"}).json();
  Lines lines;
  for (const auto& found : report["files"][0]["diagnostics"]) {
    if (!found.contains("path")) continue;
    CHECK(found["path"] == path);
    lines.push_back(fmt::format("{} {} {}", found["severity"].get<std::string>(),
                                found["rule"].get<std::string>(), found["data"].value("line", 0)));
  }
  return lines;
}

TEST_CASE("PaddleDetection's steps are followed as it runs them", "[sidecars]") {
  const auto steps = [](std::string_view list) {
    return sidecarFindings("1/infer_cfg.yml",
                           fmt::format("\nPreprocess:\n- {}\n- type: Permute\n", list));
  };
  CHECK(steps("{type: Resize, keep_ratio: false, target_size: [64, 32]}").empty());
  CHECK(steps("{type: Resize, keep_ratio: false, target_size: [32, 64]}") ==
        Lines{"error sidecar-size 3"});
  CHECK(
      steps(
          "{type: Resize, keep_ratio: off, target_size: [50, 20]}\n- {type: PadStride, stride: 32}")
          .empty());
  CHECK(steps("{type: Resize, target_size: [64, 32]}") == Lines{"error sidecar-size 3"});
  CHECK(steps("{type: Resize, target_size: [32, 32]}\n- {type: Pad, size: [64, 32]}").empty());
  CHECK(steps("{type: Resize, keep_ratio: false, target_size: [9, 9]}\n- {type: Unheard}").empty());
  CHECK(steps("{type: Resize, target_size: ['64', '32']}") == Lines{"error bad-sidecar 3"});
  CHECK(
      steps("{<<: {type: Resize, keep_ratio: no, target_size: 9}, target_size: [64, 32]}").empty());
  CHECK(steps("{type: LetterBoxResize, target_size: [64, 32]}").empty());
  CHECK(steps("{type: LetterBoxResize, target_size: 64}") == Lines{"error sidecar-size 3"});
  CHECK(steps("{type: WarpAffine, input_h: 64, input_w: 32}").empty());
  CHECK(steps("{type: WarpAffine}") == Lines{"error sidecar-size 3"});
  CHECK(steps("{type: Resize, target_size: [3, 64, 32]}") == Lines{"error bad-sidecar 3"});
  // Without Permute, the channels stay last.
  CHECK(sidecarFindings("1/infer_cfg.yml", "Preprocess: [{type: Pad, size: [64, 32]}]") ==
        Lines{"error sidecar-size 1"});
  CHECK(sidecarFindings("1/infer_cfg.yml", "arch: YOLO\nPreprocess: []\nlabel_list: [a, b, c]") ==
        Lines{"warning bad-sidecar 1"});
  CHECK(sidecarFindings("1/infer_cfg.yml", "Preprocess: []\n", tinyDetector("pixels")) ==
        Lines{"error sidecar-names 1"});
}

TEST_CASE("labels are counted against the scores that enter NMS", "[sidecars]") {
  CHECK(sidecarFindings("1/infer_cfg.yml", "label_list: [a, b, c]").empty());
  CHECK(sidecarFindings("1/infer_cfg.yml", "\xEF\xBB\xBF#\r\nlabel_list: [a, b]\r\n") ==
        Lines{"error sidecar-labels 2"});
  CHECK(sidecarFindings("1/infer_cfg.yml", "label_list: [a, b, c, d]") ==
        Lines{"warning sidecar-labels 1"});
  CHECK(sidecarFindings("1/other.yml", "label_list: [a]").empty());
}

TEST_CASE("PaddleSeg's sizes are width first, and its files must exist", "[sidecars]") {
  const auto deploy = [](std::string_view file, std::string_view size) {
    return sidecarFindings("1/deploy.yaml",
                           fmt::format("Deploy:\n  model: {}\n  transforms: [{{type: Resize, "
                                       "target_size: {}}}]\n  params: w\n",
                                       file, size));
  };
  CHECK(deploy("model.pbtxt", "[32, 64]").empty());
  CHECK(deploy("model.pbtxt", "[64, 32]") == Lines{"error sidecar-size 3"});
  CHECK(deploy("model.pbtxt", "[32, 64, 3]") == Lines{"error bad-sidecar 3"});
  const auto keys = [](std::string_view more) {
    return sidecarFindings("1/deploy.yaml",
                           fmt::format("Deploy: {{model: model.pbtxt, params: w, {}}}", more));
  };
  CHECK(keys("transforms: [{type: ResizeByLong, long_size: 64}]") == Lines{"error sidecar-size 1"});
  CHECK(keys("transforms: [{type: ResizeByLong, long_size: 32}, {type: Padding, target_size: [32, "
             "64]}]")
            .empty());
  CHECK(keys("transforms: [], input_shape: [1, 3, 64, 32]").empty());
  CHECK(keys("transforms: [], input_shape: [1, 3, 32, 64]") == Lines{"warning sidecar-size 1"});
  CHECK(keys("") == Lines{"warning bad-sidecar 1"});
  CHECK(deploy("model.pdmodel", "[32, 64]") == Lines{"error sidecar-names 2"});
}

TEST_CASE("TensorRT's shapes matter only to TensorRT", "[sidecars]") {
  const auto shapes = [](std::string_view entry) {
    return sidecarFindings(
        "1/inference.yml",
        fmt::format("Hpi: {{backend_configs: {{paddle_infer: {{trt_dynamic_shapes: {{{}}}}}}}}}",
                    entry));
  };
  CHECK(shapes("image: [&a [1, 3, 64, 32], *a, *a]").empty());
  CHECK(shapes("x: [&a [1, 3, 64, 32], *a, *a]") == Lines{"warning sidecar-names 1"});
  CHECK(shapes("image: [&a [1, 3, 64, 32], *a]") == Lines{"warning sidecar-size 1"});
  CHECK(shapes("image: [&a [1, 3, 64, 32], *a, [1, 3, 96, 96]]") ==
        Lines{"warning sidecar-size 1"});
}

TEST_CASE("a server's config is compared by name and type", "[sidecars]") {
  const auto triton = [](std::string_view input, std::string_view output,
                         std::string_view backend = "fastdeploy") {
    return sidecarFindings("config.pbtxt",
                           fmt::format("backend: \"{}\" max_batch_size: 4 group [ {{ gpus [] }} ] "
                                       "none: []\ninput [ {{ {} }} ]\noutput [\n{{ {} }} ]",
                                       backend, input, output));
  };
  const std::string image = "name: 'image' data_type: TYPE_FP32 ";
  CHECK(triton(image + "dims: [3, -1, -1]", "name: 'out'").empty());
  CHECK(triton(image + "dims: [3, 8, 8]", "name: 'out'") == Lines{"error sidecar-size 2"});
  CHECK(triton(image + "dims: [-1, 3, 64, 32]", "name: 'out'") == Lines{"warning sidecar-size 2"});
  CHECK(triton("name: 'x'", "name: 'out' data_type: TYPE_INT32") ==
        Lines{"error sidecar-names 2", "error sidecar-names 4"});
  CHECK(triton(image + "}, { name: 'lod' data_type: TYPE_STRING", "name: 'out'").empty());
  CHECK(sidecarFindings("config.pbtxt", "backend: 'fastdeploy'\r# the end\r").empty());
  CHECK(sidecarFindings("config.pbtxt", "# mine\rbackend: 'paddle'\r") ==
        Lines{"error bad-sidecar 1"});
  CHECK(sidecarFindings("config.pbtxt", "backend: 'paddle'") == Lines{"error sidecar-names 1"});
  CHECK(triton(image, "name: 'out' data_type: TYPE_INT32", "paddle") ==
        Lines{"warning sidecar-names 4"});
  CHECK(contains(triton("name: 'image' data_type: TYPE_UINT8", "name: 'out'", "paddle"),
                 "error bad-sidecar 2"));
  CHECK(triton("name: 'x'", "name: 'y'", "python").empty());
  CHECK(triton("name 'x'", "") == Lines{"error bad-sidecar 2"});
  const auto serving = [](std::string_view text) {
    return sidecarFindings("1/serving_server_conf.prototxt", text);
  };
  CHECK(serving("feed_var { name: 'image' feed_type: 0 }") == Lines{"error sidecar-names 1"});
  CHECK(serving("feed_var { name: 'image' }\nfetch_var { name: 'old' fetch_type: 1 }") ==
        Lines{"note sidecar-names 2"});
  CHECK(serving("\xEF\xBB\xBF"
                "feed_var { name: 'image' }") == Lines{"error bad-sidecar 1"});
}

TEST_CASE("Triton needs its own file names, and a batch that the model takes", "[sidecars]") {
  const auto findings = [](const std::string& name, int batch, bool hasOnnx = false) {
    TempFolder folder;
    const std::string text = sketch(
        "var x float32[1,4]\nvar y float32[4]\nfeed x 0\nreshape2 X=x -> Out=y | shape=[4]\nfetch "
        "y 0");
    folder.write("m/1/" + name, runCli({"fix", "-", "--to", "protobuf", "-o", "-"}, text).out);
    folder.write(
        "m/config.pbtxt",
        fmt::format("backend: 'fastdeploy' max_batch_size: {} input {{ name: 'x' dims: 4 }}",
                    batch));
    if (hasOnnx) folder.write("m/1/model.onnx", "");
    return runCli({"check", folder.path("m"), "--select", "sidecar", "--format", "concise"}).out;
  };
  CHECK_FALSE(hasSubstring(findings("model.pdmodel", 1), "[sidecar"));
  CHECK(hasSubstring(findings("model.pdmodel", 8), "warning[sidecar-size]"));
  CHECK(hasSubstring(findings("inference.pdmodel", 1), "Triton looks for model.pdmodel"));
  CHECK_FALSE(hasSubstring(findings("inference.pdmodel", 8, true), "[sidecar"));
}

TEST_CASE("Serving's client config is compared with the server's", "[sidecars]") {
  const std::string feed = "feed_var { name: 'image' alias_name: 'image' feed_type: 1 }\n";
  const std::string fetch = "fetch_var { name: 'out' alias_name: 'boxes' fetch_type: 1 }\n";
  const auto findings = [&](const std::string& client) {
    TempFolder folder;
    folder.write("det_server/model.pbtxt", tinyDetector());
    folder.write("det_server/serving_server_conf.prototxt", feed + fetch);
    const std::string path = folder.write("det_client/serving_client_conf.prototxt", client);
    const auto report = runCli({"check", path, "--select", "sidecar", "--format", "json"}).json();
    std::vector<int> lines;
    for (const auto& found : report["files"].at(0)["diagnostics"])
      lines.push_back(found["data"]["line"]);
    return lines;
  };
  CHECK(findings(feed + fetch).empty());
  CHECK(findings("feed_var { name: 'x' }\n" + fetch) == std::vector{1});
  CHECK(findings("feed_var { name: 'image' feed_type: 0 }\n" + fetch) == std::vector{1});
  CHECK(findings(feed + "fetch_var { name: 'out' }") == std::vector{2});
  CHECK(findings("feed_var { name: 'picture' feed_type: 20 }").empty());
}

TEST_CASE("YAML that expands or nests past the limits is refused", "[sidecars]") {
  std::string laughs = "a0: &a0 [x, x]\n";
  for (int level = 1; level < 40; ++level)
    laughs += fmt::format("a{0}: &a{0} [*a{1}, *a{1}]\n", level, level - 1);
  // Level n has 2^(n+2) - 1 values, so the sum passes a million at level 17.
  CHECK(sidecarFindings("1/inference.yml", laughs) == Lines{"warning bad-sidecar 18"});
  CHECK(sidecarFindings("1/inference.yml", std::string(100'000, '[')) ==
        Lines{"warning bad-sidecar 1"});
  CHECK(sidecarFindings("1/inference.yml", "a: &a [*a]").empty());
}

TEST_CASE("every format points at the sidecar's line", "[sidecars]") {
  TempFolder folder;
  folder.write("m/model.pbtxt", tinyDetector());
  folder.write("m/infer_cfg.yml", "\n\nlabel_list: [a]\n");
  const auto report = [&](const char* format) {
    return runCli({"check", folder.path("m"), "--format", format, "--select", "sidecar"});
  };
  for (const char* format : {"text", "concise", "junit"})
    CHECK(hasSubstring(report(format).out, "m/infer_cfg.yml:3"));
  CHECK(hasSubstring(report("github").out, "m/infer_cfg.yml,line=3,"));
  const auto gitlab = report("gitlab").json()[0]["location"];
  CHECK(gitlab["path"].get<std::string>().ends_with("m/infer_cfg.yml"));
  CHECK(gitlab["lines"]["begin"] == 3);
  const auto sarif = report("sarif").json()["runs"][0]["results"][0];
  CHECK(sarif["locations"][0]["physicalLocation"]["region"]["startLine"] == 3);
  CHECK(hasSubstring(sarif["locations"].dump(), "m/infer_cfg.yml"));
  CHECK(hasSubstring(sarif["relatedLocations"].dump(), "m/model.pbtxt"));
}

TEST_CASE("a sidecar is for the program that its toolkit would run", "[sidecars]") {
  TempFolder folder;
  const std::string binary =
      runCli({"fix", "-", "--to", "protobuf", "-o", "-"}, tinyDetector()).out;
  folder.write("infer_cfg.yml", "label_list: [a]\n");
  const std::string other = folder.write("other.pdmodel", binary);
  CHECK(runCli({"check", other}).exitCode == 1);
  CHECK(runCli({"check", folder.write("model.pdmodel", binary)}).exitCode == 1);
  CHECK(runCli({"check", other}).exitCode == 0);
}

TEST_CASE("a sidecar's size binds the picture for memory", "[sidecars]") {
  TempFolder folder;
  const std::string program = folder.write("model.pbtxt", tinyDetector());
  folder.write(
      "infer_cfg.yml",
      "Preprocess: [{type: Resize, keep_ratio: false, target_size: [64, 32]}, {type: Permute}]");
  CHECK(runCli({"memory", program, "--format", "json"}).json()["files"][0]["inputs"][0]["shape"] ==
        nlohmann::json{1, 3, 64, 32});
}

TEST_CASE("diff calls a changed label order or alias breaking", "[sidecars][diff]") {
  const auto diff = [](const std::string& name, std::string_view before, std::string_view after) {
    TempFolder folder;
    for (const std::string side : {"old/", "new/"}) {
      folder.write(side + "model.pbtxt", tinyDetector());
      folder.write(side + name, side == "old/" ? before : after);
    }
    const CliResult result =
        runCli({"diff", folder.path("old"), folder.path("new"), "--format", "json"});
    const auto changes = result.json()["files"][0]["sidecars"];
    return fmt::format("{} {}", result.exitCode,
                       changes.empty() ? "" : changes[0]["message"].get<std::string>());
  };
  const std::string yml = "infer_cfg.yml";
  CHECK(diff(yml, "label_list: [a, b]\nt: 1", "t: 1 # same\nlabel_list:\n- 'a'\n- b") == "0 ");
  CHECK(diff(yml, "label_list: [a, b]", "label_list: [b, a]") ==
        "1 infer_cfg.yml: the order of label_list changed: `a` moved from 0 to 1");
  CHECK(diff(yml, "label_list: [a]", "label_list: [a, b]") ==
        "0 infer_cfg.yml: label_list has 1 more entry at its end");
  CHECK(diff(yml, "p: [{mean: [1, 2]}]", "p: [{mean: [1, 3]}]") ==
        "0 infer_cfg.yml: p[0].mean: [1, 2] -> [1, 3]");
  CHECK(diff("serving_server_conf.prototxt", "fetch_var { name: 'out' alias_name: 'a' }",
             "fetch_var { name: 'out' alias_name: 'b' }") ==
        "1 serving_server_conf.prototxt: the output `a` was removed");
}

TEST_CASE("diff sees outputs that were swapped under their names", "[diff]") {
  const auto program = [](const char* first, const char* second) {
    return sketch(fmt::format(
        "var x,a,b float32[4]\nfeed x 0\n{} X=x -> Out=a\n{} X=x -> Out=b\nfetch a 0\nfetch b 1",
        first, second));
  };
  TempFolder folder;
  const std::string old = folder.write("old.pbtxt", program("relu", "tanh"));
  const CliResult swapped = runCli({"diff", old, "-"}, program("tanh", "relu"));
  CHECK(swapped.exitCode == 1);
  CHECK(hasSubstring(swapped.out, "moved from position 0 to 1"));
  CHECK(runCli({"diff", old, "-"}, program("sigmoid", "tanh")).exitCode == 0);
}

}  // namespace
}  // namespace proglint::testing
