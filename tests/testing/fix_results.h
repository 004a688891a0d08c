#pragma once

#include <string>

#include "load/load.h"
#include "testing/catch.h"
#include "testing/run_cli.h"

namespace proglint::testing {

/// What `fix` makes of a program with these flags, which it must accept.
inline Program fixedProgram(const std::string& program, Lines flags) {
  flags.insert(flags.begin(), {"fix", "-", "-o", "-"});
  const CliResult result = runCli(flags, program);
  INFO(result.err);
  REQUIRE(result.exitCode == 0);
  return loadProgram(result.out);
}

/// Of all blocks, without dialects.
inline Lines typesOf(const Program& program) {
  Lines types;
  for (const Op& op : program.ops) types.emplace_back(op.name);
  return types;
}

}  // namespace proglint::testing
