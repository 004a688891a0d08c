#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>
#include <string_view>
#include <vector>

namespace proglint::testing {

struct CliResult {
  int exitCode = 0;
  std::string out;
  std::string err;

  /// Standard output, parsed. Include <nlohmann/json.hpp> to use it.
  [[nodiscard]] nlohmann::json json() const;
};

/// Runs proglint in this process, with `input` as standard input.
CliResult runCli(std::vector<std::string> arguments, const std::string& input = "");

/// The findings of `rule` in a program's text or bytes, each as "error at block 0, op 3: x", where
/// the last part is the variable, if it names one. With no rule, all errors, led by their rules.
std::vector<std::string> findingsIn(const std::string& program, std::string_view rule = "",
                                    const std::vector<std::string>& flags = {});

using Lines = std::vector<std::string>;

}  // namespace proglint::testing
