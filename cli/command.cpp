#include "cli/command.h"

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

}  // namespace proglint
