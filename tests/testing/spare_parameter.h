#pragma once

#include <nlohmann/json.hpp>
#include <string>
#include <utility>

#include "load/desc/text_form.h"
#include "support/contains.h"
#include "testing/catch.h"
#include "testing/folder_content.h"
#include "testing/paths.h"
#include "testing/run_cli.h"
#include "testing/sketch.h"
#include "testing/weights_files.h"

namespace proglint::testing {

/// It reads `a` and `c`; `b` is read only by a dead op.
struct ExportWithSpareParameter {
  explicit ExportWithSpareParameter(std::string name = "in/m.pdmodel") : path(std::move(name)) {
    folder.write(path, program);
  }

  CliResult fix(Lines flags) const {
    flags.insert(flags.begin(), {"fix", folder.path(path), "--format", "json"});
    return runCli(flags);
  }

  FolderContent fixTo(const std::string& out, Lines flags = {}) const {
    flags.insert(flags.end(), {"-o", folder.path(out)});
    const CliResult result = fix(flags);
    INFO(result.err);
    REQUIRE(result.exitCode == 0);
    return content();
  }

  void checkRefuses(const Lines& flags, std::string_view reason) const {
    const FolderContent before = content();
    const CliResult result = fix(flags);
    INFO(result.err);
    CHECK(result.exitCode == 2);
    CHECK(hasSubstring(result.err, reason));
    CHECK(content() == before);
  }

  void checkParameterStays(Lines flags, std::string_view reason) const {
    const nlohmann::json file = fix(std::move(flags)).json()["files"][0];
    CHECK(file["notes"] == Lines{"1 unused parameter is kept: " + std::string(reason)});
    CHECK(!hasSubstring(file["changes"].dump(), "unused-parameter"));
    CHECK(hasSubstring(file["changes"].dump(), "dead-op"));
  }

  [[nodiscard]] FolderContent content() const { return contentOfFolder(folder.path()); }
  [[nodiscard]] bool isSound(const std::string& name) const {
    return runCli({"check", folder.path(name), "--fail-on", "note"}).exitCode == 0;
  }

  TempFolder folder;
  std::string path;
  std::string program = encodeTextForm(sketch(R"(
      var x,h,dead,y float32[1]
      var a,b,c float32[1] parameter
      feed x 0
      elementwise_add X=x Y=a -> Out=h
      elementwise_add X=h Y=b -> Out=dead
      elementwise_mul X=h Y=c -> Out=y
      fetch y 0)"))
                            .encoded;
  std::string a = floatRecord({1}, {1});
  std::string b = floatRecord({1}, {2});
  std::string c = floatRecord({1}, {3});
};

}  // namespace proglint::testing
