#include "cli/command.h"

#include <algorithm>
#include <array>

namespace proglint {

#define PROGLINT_COMMAND(file)        \
  namespace file {                    \
  extern const CommandEntry kCommand; \
  }
#include "cli/commands.inc"
#undef PROGLINT_COMMAND

std::span<const CommandEntry* const> allCommands() {
  static constexpr auto kCommands = std::to_array<const CommandEntry*>({
#define PROGLINT_COMMAND(file) &file::kCommand,
#include "cli/commands.inc"
#undef PROGLINT_COMMAND
  });
  return kCommands;
}

std::vector<Option> allOptions(Command& command, RunOptions& run) {
  std::vector<Option> all = command.options();
  const auto path = std::ranges::find(all, "PATH", &Option::names);
  if (path == all.end() && std::ranges::count(all, "NEW", &Option::names) == 0) return all;
  if (path != all.end() && std::holds_alternative<std::vector<std::string>*>(path->target)) {
    all.push_back({"--skip-foreign", "", "For hooks: skip files that belong to other tools",
                   &run.skipForeign});
    all.push_back({"-j,--jobs", "N", "Threads to use (default: one per core)", &run.jobs});
  }
  all.push_back(
      {"--config", "FILE", "Use this config, not the nearest proglint.toml", &run.configFile});
  all.push_back({"--isolated", "", "Use no config", &run.isolated});
  return all;
}

}  // namespace proglint
