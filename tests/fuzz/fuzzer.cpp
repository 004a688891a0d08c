// libFuzzer's entry point. PROGLINT_FUZZ_TARGET names the target.
#include <cstdint>
#include <cstdlib>
#include <fstream>
#include <string>

#include "testing/fuzz_targets.h"

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static const char* const kTarget = std::getenv("PROGLINT_FUZZ_TARGET");
  static const char* const kProgramFile = std::getenv("PROGLINT_FUZZ_PROGRAM");
  const std::string input(reinterpret_cast<const char*>(data), size);
  // A reproducer of the structured target is only choices, whose meaning changes with the op
  // tables.
  if (kProgramFile != nullptr)
    std::ofstream(kProgramFile) << proglint::testing::strangeProgram(input);
  proglint::testing::fuzzTarget(kTarget != nullptr ? kTarget : "structured", input, false);
  return 0;
}
