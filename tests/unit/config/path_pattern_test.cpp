#include "config/path_pattern.h"

#include "support/wildcards.h"
#include "testing/catch.h"

namespace proglint {
namespace {

TEST_CASE("path patterns match as in .gitignore", "[gate]") {
  const auto [pattern, path, expected] = GENERATE(table<std::string, std::string, bool>({
      {"*.pb", "a/b/m.pb", true},
      {"old", "a/old/m.pb", true},
      {"old/", "a/old/m.pb", true},
      {"old", "a/older/m.pb", false},
      {"/old", "a/old/m.pb", false},
      {"./old", "old/m.pb", true},
      {"a/*.pb", "a/b/m.pb", false},
      {"a/*.pb", "x/a/m.pb", false},
      {"a/**/m.pb", "a/m.pb", true},
      {"a/**/m.pb", "a/b/c/m.pb", true},
      {"a\\v?", "a/v1/m.pb", true},
      {"*a*a*a*a*a*a*a*a*b", std::string(200, 'a'), false},
  }));
  INFO(pattern << " on " << path);
  CHECK(PathPattern(pattern).matches(path) == expected);
}

TEST_CASE("an op type matches with or without its dialect", "[gate]") {
  const std::vector<std::string> patterns{"print", "c_*", "pd_op.sin"};
  for (const char* type : {"print", "pd_op.print", "pd_op.c_concat", "pd_op.sin"}) {
    CHECK(matchesAnyOpType(patterns, type));
  }
  for (const char* type : {"sprint", "fc_fused", "sin"})
    CHECK_FALSE(matchesAnyOpType(patterns, type));
}

}  // namespace
}  // namespace proglint
