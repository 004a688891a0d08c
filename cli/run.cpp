#include "cli/run.h"

#include <CLI/CLI.hpp>
#include <algorithm>
#include <new>
#include <ostream>
#include <type_traits>

#include "cli/command.h"
#include "support/suggest.h"
#include "support/text.h"
#include "support/usage_error.h"
#include "support/version.h"

namespace proglint {
namespace {

constexpr int kUsageExitCode = 2;

void addOption(CLI::App& app, const Option& option) {
  const std::string names(option.names);
  const std::string help(option.help);
  const auto add = [&]<class Value>(Value* target) {
    if constexpr (std::is_same_v<Value, bool>) {
      app.add_flag(names, *target, help);
    } else {
      CLI::Option* added = app.add_option(names, *target, help)->required(option.required);
      added->type_name(std::string(option.valueName));
      if (!option.choices.empty()) added->check(CLI::IsMember(option.choices));
      // Otherwise `--keep x model.pb` would take the path as a second name.
      if (names.starts_with('-')) added->allow_extra_args(false);
    }
  };
  std::visit(add, option.target);
}

const CommandEntry* findCommand(const std::vector<std::string>& arguments) {
  if (arguments.empty() || arguments.front().starts_with('-')) return nullptr;
  std::vector<std::string_view> names;
  for (const CommandEntry* entry : allCommands()) {
    if (entry->name == arguments.front()) return entry;
    names.push_back(entry->name);
  }
  const std::string suggestion = didYouMean(arguments.front(), names);
  throw UsageError(
      "there is no command `" + arguments.front() + "`" +
      (suggestion.empty() ? "; to check a file, run `proglint check PATH`" : suggestion));
}

int parseAndRun(std::vector<std::string> arguments, Console& console) {
  CLI::App app("A linter for PaddlePaddle programs", "proglint");
  app.set_version_flag("--version", "proglint " + std::string(toolVersion()));
  app.require_subcommand(1);
  // Only the chosen command is set up, since that is a good part of a run on a small file.
  const CommandEntry* chosen = findCommand(arguments);
  const auto command = chosen != nullptr ? chosen->make() : nullptr;
  for (const CommandEntry* entry : allCommands()) {
    if (chosen != nullptr && entry != chosen) continue;
    CLI::App* subcommand =
        app.add_subcommand(std::string(entry->name), std::string(entry->summary));
    if (!command) continue;
    for (const Option& option : allOptions(*command, console.options))
      addOption(*subcommand, option);
  }
  if (arguments.empty()) {
    console.err << app.help();
    return kUsageExitCode;
  }
  try {
    std::ranges::reverse(arguments);
    app.parse(arguments);
  } catch (const CLI::ParseError& error) {
    return app.exit(error, console.out, console.err) == 0 ? 0 : kUsageExitCode;
  }
  if (!command) throw UsageError("the command must come first; see `proglint --help`");
  return command->run(console);
}

}  // namespace

int runProglint(std::vector<std::string> arguments, Console& console) {
  try {
    const int code = parseAndRun(std::move(arguments), console);
    if (!console.out.flush()) throw UsageError("cannot write the report to standard output");
    return code;
  } catch (const UsageError& error) {
    console.err << "proglint: " << printable(error.what()) << '\n';
  } catch (const std::bad_alloc&) {
    console.err << "proglint: out of memory\n";
  }
  return kUsageExitCode;
}

}  // namespace proglint
