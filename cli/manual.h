#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "cli/command.h"

namespace proglint {

inline constexpr std::string_view kToolSummary = "A linter for PaddlePaddle programs";

/// An Option as the help, the man page and the completions show it.
struct OptionDoc {
  /// "-j" and "--jobs"; none for a positional argument.
  std::vector<std::string> flags;
  /// "FILE"; empty for a flag that takes no value.
  std::string value;
  std::string help;
  std::vector<std::string> choices;
  bool repeatable = false;
  bool required = false;

  /// "-j, --jobs N", "PATH...".
  [[nodiscard]] std::string label() const;
  /// The help, and the choices if there are any.
  [[nodiscard]] std::string description() const;
};

struct CommandDoc {
  explicit CommandDoc(const CommandEntry& entry);

  /// "proglint why [OPTIONS] PATH VAR"
  [[nodiscard]] std::string usage() const;

  std::string_view name;
  std::string_view summary;
  std::vector<OptionDoc> options;
};

/// `check` first, then by name.
std::vector<CommandDoc> documentCommands();

std::string toolHelp();
std::string commandHelp(const CommandDoc& command);

}  // namespace proglint
