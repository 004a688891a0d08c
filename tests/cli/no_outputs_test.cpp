#include <string>

#include "testing/catch.h"
#include "testing/run_cli.h"
#include "testing/sketch.h"

namespace proglint::testing {
namespace {

TEST_CASE("a program that is run with a fetch_list needs no fetch op") {
  const std::string program = sketchPir(
      "p -> 9:float32[2] | w\n"
      "data -> 1:float32[2] | name='x' shape=dims:[2] dtype=dtype:float32 place=place\n"
      "add 1 9 -> 2:float32[2]\n");
  CHECK_THAT(runCli({"check", "-"}, program).out, Catch::Contains("error[bad-interface]"));
  const CliResult allowed = runCli({"check", "-", "--allow-no-outputs"}, program);
  CHECK(allowed.exitCode == 0);
  CHECK_THAT(allowed.out, !Catch::Contains("[bad-interface]") && !Catch::Contains("[dead-op]"));
}

}  // namespace
}  // namespace proglint::testing
