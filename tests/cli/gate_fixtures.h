#pragma once

#include <filesystem>
#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include "support/files.h"
#include "testing/paths.h"
#include "testing/run_cli.h"
#include "testing/sketch.h"

namespace proglint::testing {

inline std::string soundExport() {
  return sketch("var x,y float32[4]\nfeed x 0\nsin X=x -> Out=y\nfetch y 0");
}

/// One warning: unused-input, about `mask` at a relu. `before` adds ops ahead of it.
inline std::string wastefulExport(const std::string& before = "") {
  return sketch("var x,y,mask float32[4]\nfeed x 0\nfeed mask 1\n" + before +
                "relu X=x Mask=mask -> Out=y\nfetch y 0");
}

/// One error: corrupt-program.
inline std::string cutExport() { return soundExport().substr(0, soundExport().size() / 2); }

/// A scratch folder that is the working folder for as long as this lives.
class GateProject : public TempFolder {
 public:
  GateProject() { std::filesystem::current_path(toPath(path())); }
  GateProject(const GateProject&) = delete;
  GateProject& operator=(const GateProject&) = delete;
  ~GateProject() {
    std::error_code ignored;
    std::filesystem::current_path(before_, ignored);
  }

 private:
  std::filesystem::path before_ = std::filesystem::current_path();
};

inline CliResult runCheck(std::vector<std::string> arguments, const std::string& format = "json") {
  arguments.insert(arguments.begin(), {"check", "--no-listing", "--format", format});
  return runCli(arguments);
}

/// "m.pb warning unused-input" for each finding, leaving out notes unless asked.
inline Lines gateFindings(const CliResult& result, bool withNotes = false) {
  Lines lines;
  const nlohmann::json report = result.json();
  for (const auto& file : report.at("files")) {
    for (const auto& found : file.at("diagnostics")) {
      if (found["severity"] == "note" && !withNotes) continue;
      lines.push_back(file["path"].get<std::string>() + ' ' + found["severity"].get<std::string>() +
                      ' ' + found["rule"].get<std::string>());
    }
  }
  return lines;
}

inline Lines checkedPaths(const CliResult& result) {
  Lines paths;
  const nlohmann::json report = result.json();
  for (const auto& file : report.at("files")) paths.push_back(file["path"]);
  return paths;
}

}  // namespace proglint::testing
