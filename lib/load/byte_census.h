#pragma once

#include <cstdint>
#include <string_view>

#include "ir/program.h"

namespace proglint {

/// What the bytes of a program file are spent on. The parts add up to the whole.
struct ByteCensus {
  std::int64_t callStacks = 0;
  /// All but call stacks.
  std::int64_t attributes = 0;
  /// The ops' inputs and outputs; in PIR, the operands.
  std::int64_t slots = 0;
  /// Variables; in PIR, results and block arguments with their types.
  std::int64_t declarations = 0;
  std::int64_t opVersions = 0;
  /// Between the tokens of JSON.
  std::int64_t whitespace = 0;
  /// Op types, framing, and fields that we do not know.
  std::int64_t other = 0;
};

/// Each takes bytes that have loaded as a program.
ByteCensus censusOfProgramDesc(std::string_view encoded);
ByteCensus censusOfPir(std::string_view text);
ByteCensus censusOf(const Program& program);

}  // namespace proglint
