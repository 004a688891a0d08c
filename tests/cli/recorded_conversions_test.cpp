#include <filesystem>

#include "load/desc/text_form.h"
#include "support/files.h"
#include "testing/fix_results.h"
#include "testing/paths.h"

namespace proglint::testing {
namespace {

// `python3 -m tests.conformance convert --record` writes each pair, once Paddle has run both.
TEST_CASE("the conversions that Paddle has confirmed come out the same", "[convert]") {
  std::size_t count = 0;
  for (const auto& entry :
       std::filesystem::directory_iterator(toPath(sourcePath("testdata/conversions")))) {
    if (entry.path().extension() != ".json") continue;
    INFO(fromPath(entry.path().filename()));
    const Program result = fixedProgram(readFile(entry.path()), {"--to", "protobuf"});
    const std::string recorded =
        readFile(std::filesystem::path(entry.path()).replace_extension(".pdmodel"));
    CHECK(printTextForm(*result.encoded, Spelling::Paddle2) ==
          printTextForm(recorded, Spelling::Paddle2));
    ++count;
  }
  CHECK(count >= 20);
}

}  // namespace
}  // namespace proglint::testing
