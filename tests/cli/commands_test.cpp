#include <algorithm>
#include <filesystem>

#include "cli/command.h"
#include "support/files.h"
#include "testing/catch.h"
#include "testing/paths.h"
#include "testing/run_cli.h"

namespace proglint::testing {
namespace {

TEST_CASE("each command's file is in cli/commands.inc", "[commands]") {
  constexpr std::string_view kEnding = "_command.cpp";
  Lines files;
  for (const auto& entry : std::filesystem::directory_iterator(toPath(sourcePath("cli")))) {
    const std::string name = fromPath(entry.path().filename());
    if (name.ends_with(kEnding)) files.push_back(name.substr(0, name.size() - kEnding.size()));
  }
  Lines listed;
  for (const CommandEntry* command : allCommands()) listed.emplace_back(command->name);
  std::ranges::sort(files);
  std::ranges::sort(listed);
  CHECK(listed == files);
}

}  // namespace
}  // namespace proglint::testing
