#include <fmt/format.h>

#include <ostream>

#include "cli/manual.h"
#include "rules/registry.h"
#include "support/version.h"

namespace proglint::man_command {
namespace {

std::string roff(std::string_view text) {
  std::string escaped = "\\&";
  for (const char c : text) {
    if (c == '-' || c == '\\') escaped += '\\';
    if (c != '`') escaped += c == '\\' ? 'e' : c;
  }
  return escaped;
}

std::string entry(std::string_view term, std::string_view text) {
  return fmt::format(".TP\n\\fB{}\\fR\n{}\n", roff(term), roff(text));
}

std::string commandsSection() {
  std::string out = ".SH COMMANDS\n";
  for (const CommandDoc& command : documentCommands()) {
    out += fmt::format(".SS {}\n{}.\n", roff(command.usage()), roff(command.summary));
    for (const OptionDoc& option : command.options) {
      out += entry(option.label(), option.description() + '.');
    }
  }
  return out;
}

std::string rulesSection() {
  std::string out = ".SH RULES\n";
  for (const Rule* rule : allRules()) {
    out += entry(rule->name, fmt::format("{} ({}, {})", rule->summary, groupName(rule->group),
                                         severityName(rule->severity)));
  }
  return out;
}

class Man : public Command {
 public:
  std::vector<Option> options() override { return {}; }

  int run(Console& console) override {
    console.out
        << fmt::format(".TH PROGLINT 1 \"\" \"proglint {}\" \"User Commands\"\n", toolVersion())
        << ".SH NAME\nproglint \\- " << kToolSummary << '\n'
        << ".SH SYNOPSIS\n.B proglint\n.I COMMAND\n[\\fIOPTIONS\\fR] ...\n"
        << ".SH DESCRIPTION\n"
           "Reads a ProgramDesc, its text form or a PIR program, and reports what Paddle would\n"
           "fail on. The format is detected from the content. Paddle is not needed.\n"
        << commandsSection() << rulesSection() << ".SH EXIT STATUS\n"
        << entry("0", "No finding at or above --fail-on.") << entry("1", "Findings.")
        << entry("2",
                 "Wrong usage, a bad config, a path that cannot be read or written, or no program.")
        << ".SH ENVIRONMENT\n"
        << entry("NO_COLOR", "Turns colour off, unless --color says always.") << ".SH FILES\n"
        << entry("proglint.toml", "The config: the nearest in a program's folder or above it.");
    return 0;
  }
};

}  // namespace

extern const CommandEntry kCommand{"man", "Print the man page", makeCommand<Man>};

}  // namespace proglint::man_command
