#include <unistd.h>

#include <cstdlib>
#include <iostream>
#include <string_view>

#include "cli/run.h"

namespace {

std::string_view environment(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

}  // namespace

int main(int argc, char** argv) {
  std::ios::sync_with_stdio(false);
  const bool wantsColor = isatty(STDOUT_FILENO) != 0 && environment("NO_COLOR").empty() &&
                          environment("TERM") != "dumb";
  proglint::Console console{std::cin, std::cout, std::cerr, wantsColor};
  return proglint::runProglint({argv + 1, argv + argc}, console);
}
