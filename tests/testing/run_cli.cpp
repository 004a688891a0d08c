#include "testing/run_cli.h"

#include <nlohmann/json.hpp>
#include <sstream>

#include "cli/run.h"

namespace proglint::testing {

nlohmann::json CliResult::json() const { return nlohmann::json::parse(out); }

CliResult runCli(std::vector<std::string> arguments, const std::string& input) {
  std::istringstream in(input);
  std::ostringstream out;
  std::ostringstream err;
  Console console{in, out, err};
  const int exitCode = runProglint(std::move(arguments), console);
  return {exitCode, out.str(), err.str()};
}

std::vector<std::string> findingsIn(const std::string& program, std::string_view rule,
                                    const std::vector<std::string>& flags) {
  std::vector<std::string> arguments{"check", "-", "--format", "json", "--no-listing"};
  arguments.insert(arguments.end(), flags.begin(), flags.end());
  const nlohmann::json report = runCli(arguments, program).json();
  std::vector<std::string> lines;
  for (const auto& found : report.at("files").at(0).at("diagnostics")) {
    if (rule.empty() ? found["severity"] != "error" : found["rule"] != rule) continue;
    std::string line = found[rule.empty() ? "rule" : "severity"];
    if (!found["block"].is_null()) line += " at block " + found["block"].dump();
    if (!found["op"].is_null()) line += ", op " + found["op"].dump();
    if (!found["variable"].is_null()) line += ": " + found["variable"].get<std::string>();
    lines.push_back(line);
  }
  return lines;
}

}  // namespace proglint::testing
