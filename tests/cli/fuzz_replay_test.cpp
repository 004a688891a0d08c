#include <filesystem>
#include <random>

#include "support/files.h"
#include "testing/catch.h"
#include "testing/fuzz_targets.h"
#include "testing/paths.h"

namespace proglint::testing {
namespace {

TEST_CASE("the inputs that once broke a reader or a command no longer do", "[fuzz]") {
  for (const auto& folder :
       std::filesystem::directory_iterator(toPath(sourcePath("tests/fuzz/regressions")))) {
    for (const auto& file : std::filesystem::directory_iterator(folder.path())) {
      INFO(fromPath(file.path()));
      CHECK_NOTHROW(fuzzTarget(fromPath(folder.path().filename()), readFile(file.path()), true));
    }
  }
}

TEST_CASE("strange programs get well-formed reports", "[fuzz]") {
  for (std::uint32_t seed = 0; seed < 100; ++seed) {
    std::mt19937 random(seed);
    std::string choices(150, '\0');
    for (char& choice : choices) choice = static_cast<char>(random());
    INFO(strangeProgram(choices));
    CHECK_NOTHROW(fuzzTarget("structured", choices, false));
  }
}

}  // namespace
}  // namespace proglint::testing
