#include "cli/manual.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "support/text.h"

namespace proglint {
namespace {

OptionDoc documentOption(const Option& option) {
  OptionDoc doc{.value = std::string(option.valueName),
                .help = std::string(option.help),
                .choices = option.choices,
                .repeatable = std::holds_alternative<std::vector<std::string>*>(option.target),
                .required = option.required};
  if (!option.names.starts_with('-')) {
    doc.value = option.names;
    return doc;
  }
  for (const std::string_view flag : split(option.names, ',')) doc.flags.emplace_back(flag);
  if (doc.value.empty() && !std::holds_alternative<bool*>(option.target)) doc.value = "VALUE";
  return doc;
}

void appendHelpRow(std::string& out, std::string_view label, std::string_view text,
                   std::size_t column) {
  out += fmt::format("  {}", label);
  out += label.size() + 4 > column ? '\n' + std::string(column, ' ')
                                   : std::string(column - label.size() - 2, ' ');
  appendWrapped(out, text, column);
}

}  // namespace

std::string OptionDoc::label() const {
  if (flags.empty()) return value + (repeatable ? "..." : "");
  return fmt::format("{}{}{}", fmt::join(flags, ", "), value.empty() ? "" : " ", value);
}

std::string OptionDoc::description() const {
  std::string text = help;
  if (!choices.empty()) text += fmt::format("; one of {}", fmt::join(choices, ", "));
  if (repeatable && !flags.empty()) text += "; may be repeated";
  return text;
}

CommandDoc::CommandDoc(const CommandEntry& entry) : name(entry.name), summary(entry.summary) {
  RunOptions unused;
  const auto command = entry.make();
  for (const Option& option : allOptions(*command, unused))
    options.push_back(documentOption(option));
  options.push_back({.flags = {"-h", "--help"}, .help = "Print this help"});
}

std::string CommandDoc::usage() const {
  std::string line = fmt::format("proglint {} [OPTIONS]", name);
  for (const OptionDoc& option : options) {
    if (option.required) {
      line += ' ' + (option.flags.empty() ? option.label() : option.flags[0] + ' ' + option.value);
    } else if (option.flags.empty()) {
      line += fmt::format(" [{}]", option.label());
    }
  }
  return line;
}

std::vector<CommandDoc> documentCommands() {
  std::vector<CommandDoc> commands;
  for (const CommandEntry* entry : allCommands()) commands.emplace_back(*entry);
  std::ranges::sort(commands, {},
                    [](const CommandDoc& doc) { return doc.name == "check" ? "" : doc.name; });
  return commands;
}

std::string toolHelp() {
  constexpr std::size_t kColumn = 15;
  std::string out =
      fmt::format("{}\n\nUsage: proglint COMMAND [OPTIONS] ...\n\nCommands:\n", kToolSummary);
  for (const CommandDoc& command : documentCommands()) {
    appendHelpRow(out, command.name, command.summary, kColumn);
  }
  out += "\nOptions:\n";
  appendHelpRow(out, "-h, --help", "Print this help; after a command, its options", kColumn);
  appendHelpRow(out, "--version", "Print the version", kColumn);
  return out + "\nExit status: 0 passed, 1 findings, 2 wrong usage or an unreadable path.\n";
}

std::string commandHelp(const CommandDoc& command) {
  constexpr std::size_t kColumn = 25;
  std::string out;
  appendWrapped(out, command.summary, 0);
  out += fmt::format("\nUsage: {}\n\n", command.usage());
  for (const OptionDoc& option : command.options) {
    appendHelpRow(out, option.label(), option.description(), kColumn);
  }
  return out;
}

}  // namespace proglint
