#include "cli/run.h"

#include <CLI/CLI.hpp>
#include <algorithm>
#include <cerrno>
#include <new>
#include <ostream>
#include <type_traits>

#include "cli/manual.h"
#include "support/contains.h"
#include "support/suggest.h"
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
      if (!option.choices.empty()) {
        added->transform(CLI::IsMember(option.choices, [](const std::string& typed) {
          return std::string(withoutPatchNumber(typed));
        }));
      }
      // Otherwise `--keep x model.pb` would take the path as a second name.
      if (names.starts_with('-')) added->allow_extra_args(false);
      // The last one counts, so that a hook's `args` can replace a flag of its entry.
      if (names.starts_with('-') && !std::is_same_v<Value, std::vector<std::string>>)
        added->take_last();
    }
  };
  std::visit(add, option.target);
}

/// Telling CLI11 of every option would take a tenth of the check of a small program.
bool mayBeGiven(const Option& option, std::span<const std::string> arguments) {
  if (option.required || !option.names.starts_with('-')) return true;
  const std::string_view start = option.names.starts_with("--") ? option.names : "-";
  return std::ranges::any_of(
      arguments, [&](const std::string& argument) { return argument.starts_with(start); });
}

const CommandEntry& findCommand(const std::string& name) {
  if (name.starts_with('-')) throw UsageError("the command must come first; see `proglint --help`");
  std::vector<std::string_view> names;
  for (const CommandEntry* entry : allCommands()) {
    if (entry->name == name) return *entry;
    names.push_back(entry->name);
  }
  const std::string suggestion = didYouMean(name, names);
  throw UsageError(
      "there is no command `" + name + "`" +
      (suggestion.empty() ? "; to check a file, run `proglint check PATH`" : suggestion));
}

/// CLI11 would blame what follows from a misspelt flag, such as a missing path.
void refuseUnknownFlags(const CommandDoc& command, const std::vector<std::string>& unparsed) {
  std::vector<std::string_view> known;
  for (const OptionDoc& option : command.options) {
    known.insert(known.end(), option.flags.begin(), option.flags.end());
  }
  for (const std::string& argument : unparsed) {
    if (!argument.starts_with('-') || argument == "--" || argument == "-") continue;
    const std::string flag = argument.substr(0, argument.find('='));
    throw UsageError("`" + std::string(command.name) + "` has no option `" + flag + "`" +
                     didYouMean(flag, known));
  }
}

/// False if the arguments ask for help.
bool fillOptions(const CommandEntry& entry, const std::vector<Option>& options,
                 std::span<const std::string> arguments) {
  CLI::App app;
  // On Windows, CLI11 would take a path that starts with `/` for a flag.
  app.allow_windows_style_options(false);
  for (const Option& option : options) {
    if (mayBeGiven(option, arguments)) addOption(app, option);
  }
  try {
    app.parse(std::vector<std::string>(arguments.rbegin(), arguments.rend()));
  } catch (const CLI::CallForHelp&) {
    return false;
  } catch (const CLI::ParseError& error) {
    refuseUnknownFlags(CommandDoc(entry), app.remaining());
    throw UsageError(std::string(error.what()) + "; see `proglint " + std::string(entry.name) +
                     " --help`");
  }
  return true;
}

int runCommand(const CommandEntry& entry, std::span<const std::string> arguments,
               Console& console) {
  const auto command = entry.make();
  if (!fillOptions(entry, allOptions(*command, console.options), arguments)) {
    console.out << commandHelp(CommandDoc(entry));
    return 0;
  }
  return command->run(console);
}

int parseAndRun(std::span<const std::string> arguments, Console& console) {
  if (arguments.empty()) {
    console.err << toolHelp();
    return kUsageExitCode;
  }
  const std::string& first = arguments.front();
  if (first == "--version") {
    console.out << "proglint " << toolVersion() << '\n';
  } else if (isOneOf(first, {"-h", "--help", "help"})) {
    console.out << (arguments.size() > 1 ? commandHelp(CommandDoc(findCommand(arguments[1])))
                                         : toolHelp());
  } else {
    return runCommand(findCommand(first), arguments.subspan(1), console);
  }
  return 0;
}

/// As under `| head`. Windows gives EINVAL for a pipe that is being closed.
bool readerHasLeft() {
#ifdef _WIN32
  if (errno == EINVAL) return true;
#endif
  return errno == EPIPE;
}

}  // namespace

int runProglint(std::vector<std::string> arguments, Console& console) {
  try {
    const int code = parseAndRun(arguments, console);
    if (console.out.flush() || readerHasLeft()) return code;
    console.tell("cannot write the report to standard output");
  } catch (const UsageError& error) {
    console.tell(error.what());
  } catch (const std::bad_alloc&) {
    console.err << "proglint: out of memory\n";
  } catch (const std::exception& error) {
    console.tell(std::string("stopped by a bug in proglint: ") + error.what());
  }
  return kUsageExitCode;
}

}  // namespace proglint
