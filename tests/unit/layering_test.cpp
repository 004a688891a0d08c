#include <algorithm>
#include <array>
#include <filesystem>
#include <set>

#include "ops/release.h"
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

struct CodeLine {
  /// From the repository's root.
  std::string file;
  std::string text;
};

/// Without comments.
std::vector<CodeLine> productCode() {
  std::vector<CodeLine> lines;
  const auto root = toPath(sourcePath(""));
  for (const char* folder : {"lib", "cli"}) {
    for (const auto& entry : std::filesystem::recursive_directory_iterator(root / folder)) {
      if (!isOneOf(fromPath(entry.path().extension()), {".h", ".cpp"})) continue;
      const std::string file = fromPath(entry.path().lexically_relative(root));
      const std::string source = readFile(entry.path());
      for (const std::string_view line : split(source, '\n')) {
        lines.push_back({file, std::string(line.substr(0, line.find("//")))});
      }
    }
  }
  return lines;
}

bool liesIn(const CodeLine& line, std::initializer_list<std::string_view> places) {
  return std::ranges::any_of(places, [&](auto place) { return line.file.starts_with(place); });
}

std::set<std::string_view> allOpNames() {
  std::set<std::string_view> names;
  for (const Release& release : allReleases()) {
    for (const bool pir : {false, true}) {
      for (const std::string_view type : OpSet(release, pir).types()) {
        names.insert({type, type.substr(type.find('.') + 1)});
      }
    }
  }
  return names;
}

/// `shape` or `data` is also a key or a slot, so such a word counts only beside an op's type.
bool spellsAnOp(std::string_view line, const std::set<std::string_view>& names) {
  const bool looksAtOp = std::ranges::any_of(
      std::array{"op.type", "op.name", "].type", "].name", "plainName", "opType"},
      [&](auto access) { return hasSubstring(line, access); });
  const bool compares = hasSubstring(line, "= \"") || hasSubstring(line, "isOneOf(") ||
                        hasSubstring(line, "_with(") || hasSubstring(line, "contains(");
  const auto pieces = split(line, '"');
  for (std::size_t i = 1; i < pieces.size(); i += 2) {
    const bool isWord = pieces[i].find_first_of("_.0123456789") == std::string_view::npos;
    if (names.contains(pieces[i]) && (!isWord || (looksAtOp && compares))) return true;
  }
  return false;
}

TEST_CASE("only ops, shape functions and adapters spell the name of an op", "[layering]") {
  const auto names = allOpNames();
  REQUIRE(spellsAnOp(R"(if (op.name == "while"))", names));
  REQUIRE(spellsAnOp(R"({"c_broadcast",)", names));
  for (const CodeLine& line : productCode()) {
    if (liesIn(line, {"lib/ops/", "lib/analysis/shapes/functions/", "lib/edit/adapters/"}))
      continue;
    if (spellsAnOp(line.text, names)) FAIL_CHECK(line.file << ": " << line.text);
  }
}

TEST_CASE("above semantics, only files about the format ask for it", "[layering]") {
  std::size_t count = 0;
  for (const CodeLine& line : productCode()) {
    const bool asks = hasSubstring(line.text, "isPir()") ||
                      hasSubstring(line.text, "== Format::Pir") ||
                      hasSubstring(line.text, "!= Format::Pir");
    if (!asks || liesIn(line, {"lib/ir/", "lib/ops/", "lib/load/", "lib/semantics/"})) continue;
    ++count;
    INFO(line.file << ": " << line.text);
    CHECK(liesIn(line, {
                           "lib/analysis/deletion/eager_deletion.cpp",  // Chooses the executor.
                           "lib/edit/export/destination.cpp",
                           "lib/edit/fixes/fixer.cpp",     // Chooses to convert.
                           "lib/edit/fixes/revision.cpp",  // Chooses the writer.
                           "lib/rules/file/wrong_file_kind.cpp",
                           "lib/rules/target/runtime_too_old.cpp",
                           "lib/rules/target/unsupported_format.cpp",
                           "lib/targets/age.cpp",
                       }));
  }
  CHECK(count <= 15);
}

}  // namespace
}  // namespace proglint::testing
