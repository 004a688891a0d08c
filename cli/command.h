#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "driver/console.h"

namespace proglint {

/// A flag, option or positional argument as data, so that CLI11, which is slow to compile, stays in
/// one file and other documents can be made from the same records.
struct Option {
  /// "--keep", "-o,--output", or "PATH" for a positional argument.
  std::string_view names;
  /// Stands for the value in the help: "VAR". Empty for flags, choices and positional arguments.
  std::string_view valueName;
  std::string_view help;
  /// A bool makes a flag, and a vector an option that can be repeated. What it holds is the
  /// default.
  std::variant<bool*, std::string*, std::vector<std::string>*, std::int64_t*, double*> target;
  std::vector<std::string> choices;
  bool required = false;
};

class Command {
 public:
  virtual ~Command() = default;

  /// They point into this object.
  virtual std::vector<Option> options() = 0;

  /// Returns the exit code. Throws UsageError.
  virtual int run(Console& console) = 0;
};

/// cli/<name>_command.cpp defines one, as `proglint::<name>_command::kCommand`; cli/commands.inc
/// lists them.
struct CommandEntry {
  std::string_view name;
  std::string_view summary;
  std::unique_ptr<Command> (*make)();
};

template <class Derived>
std::unique_ptr<Command> makeCommand() {
  return std::make_unique<Derived>();
}

std::span<const CommandEntry* const> allCommands();

/// The command's own options and, if it has a `PATH` or a `NEW`, those that fill `run`.
std::vector<Option> allOptions(Command& command, RunOptions& run);

}  // namespace proglint
