#include <algorithm>
#include <array>
#include <filesystem>

#include "support/contains.h"
#include "support/files.h"
#include "support/text.h"
#include "testing/catch.h"
#include "testing/paths.h"

namespace proglint::testing {
namespace {

constexpr auto kLayers = std::to_array<std::string_view>(
    {"support", "ir", "ops", "load", "semantics", "analysis", "targets", "compare", "rules",
     "config", "judge", "edit", "report", "driver"});

TEST_CASE("a folder of lib includes only those before it, and few know protobuf", "[layering]") {
  const auto lib = toPath(sourcePath("lib"));
  for (const auto& entry : std::filesystem::recursive_directory_iterator(lib)) {
    if (!isOneOf(fromPath(entry.path().extension()), {".h", ".cpp"})) continue;
    const std::string own = fromPath(*entry.path().lexically_relative(lib).begin());
    const auto* layer = std::ranges::find(kLayers, own);
    REQUIRE(layer != kLayers.end());
    const std::string source = readFile(entry.path());
    for (const std::string_view line : split(source, '\n')) {
      if (!line.starts_with("#include")) continue;
      INFO(fromPath(entry.path()) << ": " << line);
      if (line.starts_with("#include \"")) {
        CHECK(std::ranges::find(kLayers, split(split(line, '"')[1], '/')[0]) <= layer);
      }
      if (hasSubstring(line, "protobuf/") || hasSubstring(line, ".pb.h") ||
          hasSubstring(line, "load/desc/wire.h")) {
        CHECK(isOneOf(own, {"load", "edit"}));
      }
    }
  }
}

}  // namespace
}  // namespace proglint::testing
