#include <fmt/format.h>
#include <fmt/ranges.h>

#include <ostream>
#include <set>

#include "cli/manual.h"
#include "rules/registry.h"
#include "support/contains.h"
#include "targets/target.h"

namespace proglint::completions_command {
namespace {

/// The words to offer for an option's value, separated by spaces.
std::string wordsFor(const CommandDoc& command, const OptionDoc& option) {
  std::set<std::string_view> words(option.choices.begin(), option.choices.end());
  if (option.value == "RULES" || (command.name == "rules" && option.flags.empty())) {
    for (const Rule* rule : allRules()) words.insert({rule->name, groupName(rule->group)});
  } else if (contains(option.flags, "--target")) {
    for (const Target& target : knownTargets()) words.insert(target.label);
  }
  return fmt::format("{}", fmt::join(words, " "));
}

bool takesPath(const OptionDoc& option) {
  return isOneOf(option.value, {"PATH", "FILE", "OUT", "OLD", "NEW"});
}

/// For the inside of single quotes. `special` gets a backslash.
std::string quotable(std::string_view text, std::string_view special = "") {
  std::string escaped;
  for (const char c : text) {
    if (contains(special, c)) escaped += '\\';
    escaped += c == '\'' ? std::string("'\\''") : std::string(1, c);
  }
  return escaped;
}

std::string bashCases(const CommandDoc& command) {
  std::string cases;
  std::string flags;
  std::string positional;
  for (const OptionDoc& option : command.options) {
    for (const std::string& flag : option.flags) flags += flag + ' ';
    const std::string words = wordsFor(command, option);
    if (option.flags.empty()) positional += words;
    if (option.flags.empty() || option.value.empty()) continue;
    cases += fmt::format("        {}) words='{}' ;;\n", fmt::join(option.flags, "|"), words);
  }
  return fmt::format(
      "    {})\n      case $previous in\n{}"
      "        *) if [[ $current == -* ]]; then words='{}'; else words='{}'; fi ;;\n"
      "      esac ;;\n",
      command.name, cases, flags, positional);
}

std::string bashScript(std::span<const CommandDoc> commands) {
  std::string names;
  std::string cases;
  for (const CommandDoc& command : commands) {
    names += fmt::format("{} ", command.name);
    cases += bashCases(command);
  }
  return fmt::format(R"sh(_proglint() {{
  local current=${{COMP_WORDS[COMP_CWORD]}} previous=${{COMP_WORDS[COMP_CWORD-1]}} words=
  case ${{COMP_WORDS[1]}} in
{}  esac
  if ((COMP_CWORD == 1)); then words='{}--help --version'; fi
  COMPREPLY=($(compgen -W "$words" -- "$current"))
}}
complete -o default -F _proglint proglint
)sh",
                     cases, names);
}

std::string zshSpecs(const CommandDoc& command) {
  std::string specs;
  for (const OptionDoc& option : command.options) {
    const std::string words = wordsFor(command, option);
    std::string action = takesPath(option) ? "_files" : " ";
    if (!words.empty()) action = '(' + words + ')';
    const std::string value =
        option.value.empty() ? "" : fmt::format(":{}:{}", quotable(option.value, ":"), action);
    const std::string_view again = option.repeatable ? "*" : "";
    if (option.flags.empty()) specs += fmt::format(" \\\n      '{}{}'", again, value);
    for (const std::string& flag : option.flags) {
      specs +=
          fmt::format(" \\\n      '{}{}[{}]{}'", again, flag, quotable(option.help, "[]\\"), value);
    }
  }
  return specs;
}

std::string zshScript(std::span<const CommandDoc> commands) {
  std::string names;
  std::string cases;
  for (const CommandDoc& command : commands) {
    names += fmt::format("      '{}:{}'\n", command.name, quotable(command.summary));
    cases += fmt::format("    {}) _arguments{} ;;\n", command.name, zshSpecs(command));
  }
  return fmt::format(R"sh(#compdef proglint
_proglint() {{
  if ((CURRENT == 2)); then
    local -a known=(
{}    )
    _describe command known
    return
  fi
  shift words
  ((CURRENT--))
  case $words[1] in
{}  esac
}}
if [[ $funcstack[1] == _proglint ]]; then _proglint "$@"; else compdef _proglint proglint; fi
)sh",
                     names, cases);
}

std::string fishLine(const CommandDoc& command, const OptionDoc& option) {
  const std::string words = wordsFor(command, option);
  if (option.flags.empty() && words.empty()) return "";
  std::string line =
      fmt::format("complete -c proglint -n '__fish_seen_subcommand_from {}'", command.name);
  for (const std::string& flag : option.flags) {
    line += flag.starts_with("--") ? " -l " + flag.substr(2) : " -s " + flag.substr(1);
  }
  if (!option.value.empty() && !option.flags.empty()) line += " -r";
  if (!option.value.empty() && !takesPath(option)) line += " -f";
  if (!words.empty()) line += fmt::format(" -a '{}'", words);
  return line + fmt::format(" -d '{}'\n", quotable(option.help, "\\"));
}

std::string fishScript(std::span<const CommandDoc> commands) {
  std::string script;
  for (const CommandDoc& command : commands) {
    script += fmt::format("complete -c proglint -n __fish_use_subcommand -f -a {} -d '{}'\n",
                          command.name, quotable(command.summary, "\\"));
    for (const OptionDoc& option : command.options) script += fishLine(command, option);
  }
  return script;
}

class Completions : public Command {
 public:
  std::vector<Option> options() override {
    return {{"SHELL", "", "The shell", &shell_, {"bash", "zsh", "fish"}, true}};
  }

  int run(Console& console) override {
    const std::vector<CommandDoc> commands = documentCommands();
    if (shell_ == "bash") console.out << bashScript(commands);
    if (shell_ == "zsh") console.out << zshScript(commands);
    if (shell_ == "fish") console.out << fishScript(commands);
    return 0;
  }

 private:
  std::string shell_;
};

}  // namespace

extern const CommandEntry kCommand{"completions", "Print the completions for a shell",
                                   makeCommand<Completions>};

}  // namespace proglint::completions_command
