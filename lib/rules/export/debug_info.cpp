#include <unordered_set>

#include "load/desc/call_stack.h"
#include "rules/context.h"
#include "semantics/roles.h"
#include "support/contains.h"
#include "support/text.h"

namespace proglint::rules::debug_info {
namespace {

/// "/home/ada" for a file below it; empty for any other.
std::string_view homeFolderOf(std::string_view file) {
  for (const std::string_view root : {"/home/", "/Users/", "\\Users\\"}) {
    const std::size_t start = file.find(root);
    if (start == std::string_view::npos) continue;
    return file.substr(0, file.find_first_of("/\\", start + root.size()));
  }
  return {};
}

void check(RuleContext& context) {
  constexpr std::size_t kMostStacksRead = 16;
  constexpr std::size_t kMostHomes = 10;
  const Program& program = context.program;
  if (!context.facts.get<Roles>().isExport()) return;
  std::size_t bytes = 0;
  std::size_t stacksRead = 0;
  std::vector<std::string_view> homes;
  std::unordered_set<std::string_view> filesSeen;
  std::vector<bool> typeRead(program.opTypes.size());
  for (const Op& op : program.ops) {
    // An attribute with no frame in it is a few bytes long.
    if (op.encodedCallStack.size() < 32) continue;
    bytes += op.encodedCallStack.size();
    // Stacks repeat, and reading them all would double the time of a check.
    if (typeRead[op.typeIndex] || stacksRead == kMostStacksRead) continue;
    typeRead[op.typeIndex] = true;
    ++stacksRead;
    for (const StackFrame& frame : callStackOf(op)) {
      if (!filesSeen.insert(frame.file).second) continue;
      const std::string_view home = homeFolderOf(frame.file);
      if (!home.empty() && homes.size() < kMostHomes && !contains(homes, home))
        homes.push_back(home);
    }
  }
  if (bytes == 0) return;
  const std::size_t percent = bytes * 100 / program.encoded->size();
  context
      .report("Python call stacks are {}% of the program ({})", percent,
              formatBytes(static_cast<std::int64_t>(bytes)))
      .detail(homes.empty()
                  ? "They contain file paths and lines of the model's source code."
                  : fmt::format("They contain lines of the model's source code, and reveal {}.",
                                quotedList(homes)))
      .help("before publishing the model, remove them with `proglint fix`")
      .data("bytes", bytes)
      .data("percent", percent)
      .data("home_folders", homes);
}

}  // namespace

extern const Rule kRule{
    .name = "debug-info",
    .group = Group::Export,
    .severity = Severity::Note,
    .summary = "An export carries the Python call stack of each op.",
    .why =
        "Call stacks (the `op_callstack` attribute) are often most of the file, and they reveal "
        "user names, folders and lines of source code. They also let proglint and Paddle point at "
        "your code, so keep them while you develop. The home folders that the finding names come "
        "from a sample of the stacks.",
    .example = "A published model of 850 KiB holds 600 KiB of paths below `/home/ada`.",
    .remedy = "Run `proglint fix` on the copy that you publish.",
    .check = check,
};

}  // namespace proglint::rules::debug_info
