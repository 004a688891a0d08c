#include <filesystem>
#include <nlohmann/json.hpp>

#include "support/contains.h"
#include "support/files.h"
#include "support/text.h"
#include "testing/catch.h"
#include "testing/paths.h"
#include "testing/run_cli.h"
#include "testing/tar.h"

namespace proglint::testing {
namespace {

namespace fs = std::filesystem;

std::string normProgram() {
  return runCli({"fix", sourcePath("testdata/weights-untrained/ok-frozen-statistics.pbtxt"), "--to",
                 "protobuf", "-o", "-"})
      .out;
}

std::string normWeights() {
  return readFile(toPath(sourcePath("testdata/weights-untrained/ok-frozen-statistics.pdiparams")));
}

/// Requires a pass with the weights read.
Lines programsChecked(Lines arguments) {
  arguments.insert(arguments.begin(), {"check", "--format", "json", "--require", "weights"});
  const CliResult result = runCli(arguments);
  INFO(result.err << result.out);
  REQUIRE(result.exitCode == 0);
  Lines paths;
  const auto report = result.json();
  for (const auto& file : report["files"]) paths.push_back(file["path"]);
  return paths;
}

TEST_CASE("every name of a model leads to it, once", "[model-names]") {
  TempFolder folder;
  const std::string program = folder.write("a/det/inference.pdmodel", normProgram());
  Lines names{program, folder.write("a/det/inference.pdiparams", normWeights()),
              folder.write("a/det/inference.yml", "other: 1\n"),
              folder.write("a/det/inference.pdiparams.info", "\x80\x02?")};
  for (const std::string& file : names)
    CHECK(programsChecked({"--skip-foreign", file}) == Lines{program});
  for (const char* name :
       {"a", "a/det/inference", "a/*/*.pdmodel", "**/inference.pd?????*", "a/d*"})
    names.push_back(folder.path(name));
  for (const std::string& name : names) {
    INFO(name);
    CHECK(programsChecked({name}) == Lines{program});
    for (const char* command : {"summary", "memory", "parallel"})
      CHECK(runCli({command, name}).exitCode == 0);
    CHECK(runCli({"why", name, "x"}).exitCode == 0);
    CHECK(runCli({"fix", name, "--dry-run"}).exitCode == 0);
    CHECK(hasSubstring(runCli({"diff", name, program}).out, "no change"));
  }
  fs::create_directories(toPath(folder.path("live")));
  fs::create_directory_symlink("../a/det", toPath(folder.path("live/current")));
  CHECK(programsChecked({folder.path("live")}) ==
        Lines{folder.path("live/current/inference.pdmodel")});
  names.push_back(folder.path("live/current"));
  CHECK(programsChecked(names) == Lines{program});
  CHECK(hasSubstring(runCli({"check", folder.path("b*")}).err, "nothing matches the pattern"));
}

TEST_CASE("a checkpoint in place of an export is an error that says so", "[model-names]") {
  TempFolder folder;
  folder.write("best.pdparams", "\x80\x04}.");
  for (const std::string& name : {folder.path(), folder.path("best")}) {
    const CliResult result = runCli({"check", name});
    CHECK(result.exitCode == 1);
    CHECK(hasSubstring(result.out, "best.pdparams"));
    CHECK(hasSubstring(result.out, "paddle.jit.save"));
  }
}

TEST_CASE("Serving's weights and Triton's config are found, and go along with fix",
          "[model-names]") {
  TempFolder folder;
  const std::string program = folder.write("in/1/model.pdmodel", normProgram());
  const std::string text = "backend: \"fastdeploy\"\ninput [ { name: \"x\" } ]\n";
  CHECK(programsChecked({"--skip-foreign", folder.write("in/1/params.pdiparams", normWeights())}) ==
        Lines{program});
  // Triton itself would not find weights of that name.
  CHECK(programsChecked({"--skip-foreign", "--ignore=sidecar-names",
                         folder.write("in/config.pbtxt", text)}) == Lines{program});
  REQUIRE(runCli({"fix", program, "-o", folder.path("out/1/")}).exitCode == 0);
  CHECK(readFile(toPath(folder.path("out/1/params.pdiparams"))) == normWeights());
  CHECK(readFile(toPath(folder.path("out/config.pbtxt"))) == text);
  REQUIRE(runCli({"fix", program, "-o", folder.path("flat/")}).exitCode == 0);
  CHECK(readFile(toPath(folder.path("flat/config.pbtxt"))) == text);
  const std::string others = folder.write("taken/config.pbtxt", "# mine\n");
  CHECK(hasSubstring(runCli({"fix", program, "-o", folder.path("taken/2/")}).out, "copied"));
  CHECK(readFile(toPath(others)) == "# mine\n");
  CHECK(runCli({"fix", program, "-o", folder.path("new/1/"), "--rename", "x=image"}).exitCode == 2);
  CHECK_FALSE(fs::exists(toPath(folder.path("new/1/model.pdmodel"))));
}

TEST_CASE("a model is read from an archive, with its weights and sidecars", "[archives]") {
  for (const char* name : {"testdata/archives/norm.zip", "testdata/archives/norm.tar.gz"}) {
    const std::string member = sourcePath(name) + "/模型/model.pbtxt";
    CHECK(programsChecked({sourcePath(name)}) == Lines{member});
    CHECK(programsChecked({member}) == Lines{member});
  }
  CHECK(hasSubstring(runCli({"diff", sourcePath("testdata/archives/norm.zip"),
                             sourcePath("testdata/archives/norm.tar.gz")})
                         .out,
                     "no change"));
  TempFolder folder;
  const std::string tar =
      folder.write("m.tar", tarMember("m/inference.pdmodel", normProgram()) +
                                tarMember("m/inference.pdiparams", normWeights().substr(0, 70)) +
                                tarMember("m/inference.yml", "a: 1\nb: [\n"));
  const std::string out = runCli({"check", tar, "--format", "concise"}).out;
  CHECK(hasSubstring(out, "error[weights-mismatch]"));
  CHECK(hasSubstring(out, "m.tar/m/inference.yml:3: error[bad-sidecar]"));
  CHECK(hasSubstring(runCli({"check", tar, "--format", "github"}).out,
                     "m.tar,line=1,title=proglint (bad-sidecar)"));
  CHECK(std::distance(fs::directory_iterator(toPath(folder.path())), {}) == 1);
  CHECK(hasSubstring(runCli({"check", folder.path()}).err, "m.tar, pass its path"));
}

TEST_CASE("fix writes a model of an archive to a folder, as it would the unpacked one",
          "[archives][fix]") {
  TempFolder folder;
  std::string members;
  for (const auto& [name, bytes] : {std::pair("inference.pdmodel", normProgram()),
                                    {"inference.pdiparams", normWeights()},
                                    {"inference.pdiparams.info", "kept"},
                                    {"inference.yml", "a: 1\n"}}) {
    members += tarMember(std::string("m/") + name, bytes);
    folder.write(std::string("m/") + name, bytes);
  }
  const std::string tar = folder.write("m.tar", members);
  fs::permissions(toPath(tar), fs::perms::owner_read | fs::perms::owner_write);
  REQUIRE(runCli({"fix", folder.path("m"), "-o", folder.path("expected")}).exitCode == 0);
  for (const std::string& path : {tar, tar + "/m"}) {
    const std::string out = folder.path(path == tar ? "whole" : "part");
    REQUIRE(runCli({"fix", path, "-o", out}).exitCode == 0);
    for (const auto& file : fs::directory_iterator(toPath(folder.path("expected")))) {
      const fs::path written = toPath(out) / file.path().filename();
      CHECK(readFile(written) == readFile(file.path()));
      CHECK(fs::status(written).permissions() == fs::status(toPath(tar)).permissions());
    }
    CHECK(std::distance(fs::directory_iterator(toPath(out)), {}) == 4);
  }
  CHECK(runCli({"fix", tar, "--dry-run"}).exitCode == 0);
  CHECK(hasSubstring(runCli({"fix", tar, "--in-place"}).err, "is an archive"));
  CHECK(hasSubstring(runCli({"fix", tar, "-o", folder.path("new.zip")}).err,
                     "cannot write an archive"));
  CHECK(readFile(toPath(tar)) == members);
}

TEST_CASE("an archive that is unsafe, cut or too large is refused", "[archives]") {
  const std::string model = tarMember("m/model.pdmodel", normProgram());
  const auto [bytes, expected] = GENERATE_COPY(table<std::string, std::string>({
      {model + tarMember("m/../../x", "1"), "m/../../x leads out"},
      {model + tarMember("/x", "1"), "/x leads out"},
      {model + tarMember("m/model.pdiparams", "", '2'), "is a link"},
      {model + tarMember("m/model.pdiparams", "", '1'), "is a link"},
      {model + tarMember("m/model.pdiparams", "", '0', std::uint64_t{1} << 32U),
       "error[limit-exceeded]"},
      {model.substr(0, 600), "truncated in m/model.pdmodel"},
  }));
  TempFolder folder;
  const CliResult result =
      runCli({"check", folder.write("m.tar", bytes), "--format", "concise", "--skip-foreign"});
  INFO(result.out);
  CHECK(result.exitCode == 1);
  CHECK(hasSubstring(result.out, expected));
}

TEST_CASE("an archive of something else fails, except in a hook", "[archives]") {
  TempFolder folder;
  const std::string tar = folder.write("pictures.tar", tarMember("a.txt", "text"));
  CHECK(hasSubstring(runCli({"check", tar}).out, "holds no Paddle program"));
  CHECK(runCli({"check", tar, "--skip-foreign"}).exitCode == 0);
}

TEST_CASE("every model folder gets its expected answer", "[shared][folders]") {
  if (!sharedIsPresent()) return;
  const auto rows = sharedTable("folders/CASES.tsv");
  REQUIRE(rows.size() > 50);
  for (const auto& row : rows) {
    Lines arguments;
    for (const std::string_view word : split(row[1], ' ')) arguments.emplace_back(word);
    arguments[1] = sharedPath("folders/" + row[0] + "/" + arguments[1]);
    arguments.insert(arguments.end(), {"--format", "json", "--no-listing", "--isolated"});
    const CliResult result = runCli(arguments);
    INFO(row[0] << "\n" << result.err << result.out);
    bool hasError = false;
    bool hasWarning = false;
    bool isNamed = false;
    const auto report = result.json();
    for (const auto& file : report["files"]) {
      for (const auto& found : file["diagnostics"]) {
        if (found["severity"] == "note" || found["rule"] == "default-predictor") continue;
        (found["severity"] == "error" ? hasError : hasWarning) = true;
        if (row[2] == "error" && found["severity"] != "error") continue;
        for (const std::string_view name : split(row[3], '|'))
          isNamed = isNamed || hasSubstring(file["path"].get<std::string>() + found.dump(), name);
      }
    }
    CHECK(result.exitCode == (hasError ? 1 : 0));
    if (row[2] == "error" || row[2] == "warning") CHECK(isNamed);
    if (row[2] == "clean" || row[2] == "quiet") CHECK_FALSE(hasError);
    if (row[2] == "quiet") CHECK_FALSE(hasWarning);
  }
}

}  // namespace
}  // namespace proglint::testing
