#include "testing/fuzz_targets.h"

#include <nlohmann/json.hpp>
#include <stdexcept>
#include <vector>

#include "load/file_kind.h"
#include "support/contains.h"
#include "support/files.h"
#include "testing/paths.h"
#include "testing/run_cli.h"

namespace proglint::testing {
namespace {

TempFolder& fuzzFolder() {
  static TempFolder folder;
  return folder;
}

void runAndCheckReport(const std::vector<std::string>& arguments) {
  const CliResult result = runCli(arguments);
  const bool isJson =
      contains(arguments, "json") || contains(arguments, "sarif") || contains(arguments, "gitlab");
  if (isJson && !result.out.empty() && !nlohmann::json::accept(result.out)) {
    throw std::logic_error(arguments.front() + " wrote invalid JSON");
  }
  if (!isJson && hasSubstring(result.out, "\x1b")) {
    throw std::logic_error(arguments.front() + " let an escape code through");
  }
  if (result.exitCode == 2 && result.err.empty()) {
    throw std::logic_error(arguments.front() + " failed without a message");
  }
}

void runCommands(const std::string& program, bool thorough) {
  const std::string path = fuzzFolder().write("model", program);
  const std::string other = sourcePath("testdata/samples/mlp.pbtxt");
  const std::vector<std::vector<std::string>> commands{
      {"check", path, "--format", "json", "--paddle", "3.3", "--partial"},
      {"check", path, "--format", "sarif", "--target", "paddle@2.5", "--target", "paddle2onnx@2.1",
       "--target", "openvino@2026.5"},
      {"check", path, "--format", "junit", "--target", "paddlelite@2.13", "--shard"},
      {"check", path, "--format", "github", "--target", "paddle@3.3:gpu", "--keep", "x"},
      {"check", path, "--format", "gitlab", "--paddle", "2.6", "--unpersist", "w"},
      {"why", path, "x"},
      {"summary", path, "--format", "json"},
      {"parallel", path, "--format", "dot"},
      {"memory", path, "--format", "html"},
      {"memory", path, "--format", "csv"},
      {"summary", path},
      {"parallel", path},
      {"parallel", path, "--format", "json"},
      {"memory", path, "--batch", "3", "--budget", "1MiB"},
      {"memory", path, "--format", "json"},
      {"diff", path, other},
      {"diff", path, path, "--format", "json"},
      {"fix", path, "--dry-run", "-o", fuzzFolder().path("fixed"), "--inference-mode",
       "--remove-unused-feeds"},
  };
  runAndCheckReport({"check", path, "--isolated"});
  for (std::size_t i = 0; i < commands.size(); ++i) {
    if (thorough || i == program.size() % commands.size()) runAndCheckReport(commands[i]);
  }
}

/// Each of `names` gets the input in turn, beside a program that takes a picture.
void runWithSidecars(const std::vector<std::string>& names, const std::string& input) {
  static const std::string kProgram =
      runCli({"fix", sourcePath("testdata/sidecar-size/ok-crop"), "--to", "protobuf", "-o", "-"})
          .out;
  for (const std::string& name : names) {
    const std::string folder = toPath(name).filename().string() + "-folder/";
    const std::string program = fuzzFolder().write(folder + "1/model.pdmodel", kProgram);
    fuzzFolder().write(folder + name, input);
    runAndCheckReport(
        {"check", program, "--isolated", "--format", input.size() % 2 == 0 ? "json" : "text"});
    if (name.ends_with("inference.yml"))
      runAndCheckReport({"diff", sourcePath("testdata/sidecar-size/ok-crop"), program});
    if (name.ends_with(".prototxt"))
      runAndCheckReport({"diff", sourcePath("testdata/sidecar-names/ok-alias"), program});
  }
}

}  // namespace

void fuzzTarget(std::string_view target, const std::string& input, bool thorough) {
  if (isOneOf(target, {"weights", "config", "baseline"})) {
    const std::string sample =
        target == "weights" ? "tests/fuzz/weighted.pbtxt" : "testdata/samples/mlp.pbtxt";
    return runAndCheckReport({"check", sourcePath(sample), "--" + std::string(target),
                              fuzzFolder().write(target, input), "--format", "json"});
  }
  if (target == "yaml")
    return runWithSidecars({"1/inference.yml", "1/infer_cfg.yml", "1/deploy.yaml"}, input);
  if (target == "prototxt")
    return runWithSidecars({"1/serving_server_conf.prototxt", "config.pbtxt"}, input);
  if (target == "pickle") return runWithSidecars({"1/model.pdiparams.info"}, input);
  if (target == "archive")
    return runAndCheckReport({"check", fuzzFolder().write("model.tar", input), "--format", "json"});
  if (target == "structured") return runCommands(strangeProgram(input), thorough);
  if (!isOneOf(target, {"binary", "text", "pir"})) throw std::logic_error("no such fuzz target");
  // Each target keeps to its own reader, and to the files that are no program at all.
  const FileKind kind = identifyFile(input);
  const bool isOwn = target == "binary"
                         ? kind != FileKind::ProgramText && kind != FileKind::PirJson
                         : kind == (target == "text" ? FileKind::ProgramText : FileKind::PirJson);
  if (isOwn) runCommands(input, thorough);
}

}  // namespace proglint::testing
