#pragma once

#include <fmt/format.h>

#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include "testing/paths.h"
#include "testing/run_cli.h"
#include "testing/sketch.h"

namespace proglint::testing {

/// A folder with a program for each rank. A sketch that starts with `var` is a ProgramDesc, and any
/// other is PIR.
struct JobFolder : TempFolder {
  explicit JobFolder(const Lines& sketches) {
    for (std::size_t rank = 0; rank < sketches.size(); ++rank)
      add(fmt::format("rank{}", rank), sketches[rank]);
  }

  void add(const std::string& stem, const std::string& notation) {
    const bool isDesc = notation.find("var ") == notation.find_first_not_of(" \n");
    write(stem + (isDesc ? ".pbtxt" : ".json"), isDesc ? sketch(notation) : sketchPir(notation));
  }

  [[nodiscard]] CliResult run(Lines arguments) const {
    arguments.insert(arguments.end(), {"--job", path()});
    return runCli(arguments);
  }

  [[nodiscard]] nlohmann::json report() const {
    return run({"check", "--no-weights", "--format", "json"}).json();
  }

  /// Those about several devices: "error[wait-cycle] rank 0: ranks 0, 1 wait...".
  [[nodiscard]] Lines findings() const {
    Lines found;
    const auto all =
        run({"check", "--no-weights", "--format", "json", "--select", "job,parallel"}).json();
    for (const auto& file : all["files"]) {
      for (const auto& one : file["diagnostics"]) {
        found.push_back(fmt::format("{}[{}] rank {}: {}", one["severity"].get<std::string>(),
                                    one["rule"].get<std::string>(), file.value("rank", -1),
                                    one["message"].get<std::string>()));
      }
    }
    return found;
  }
};

}  // namespace proglint::testing
