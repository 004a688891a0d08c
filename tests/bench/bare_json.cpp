// The peer for PIR: reads a file into nlohmann_json's tree and exits without freeing it.
#include <cstdlib>
#include <nlohmann/json.hpp>

#include "whole_file.h"

// NOLINTNEXTLINE(bugprone-exception-escape): a file that cannot be read should stop the benchmark.
int main(int argc, char** argv) {
  if (argc != 2) return 2;
  const auto document = nlohmann::json::parse(wholeFile(argv[1]));
  std::_Exit(document.is_object() ? 0 : 2);
}
