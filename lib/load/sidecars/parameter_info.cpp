#include <algorithm>
#include <utility>

#include "load/sidecars/sidecar.h"
#include "support/contains.h"

namespace proglint {
namespace {

using namespace std::string_view_literals;

/// The bytes of an opcode's argument, for those in a pickled dict of strings and flags.
std::optional<std::size_t> argumentBytes(char opcode) {
  if (contains("}(us\x88\x89N\x94"sv, opcode)) return 0;
  if (contains("\x80qhKU\x8C"sv, opcode)) return 1;
  if (contains("rjJTX"sv, opcode)) return 4;
  return opcode == '\x95' ? std::optional<std::size_t>(8) : std::nullopt;
}

}  // namespace

/// The pickle is only stepped through, and nothing in it is run.
void readParameterInfo(Sidecar& sidecar, std::string_view pickle) {
  std::vector<std::string> strings;
  while (!pickle.empty()) {
    const char opcode = pickle.front();
    if (opcode == '.') {
      std::ranges::sort(strings);
      sidecar.parameterNames = std::move(strings);
      return;
    }
    const auto width = argumentBytes(opcode);
    if (!width) return;
    if (*width >= pickle.size()) break;
    std::uint64_t length = 0;
    for (std::size_t at = *width; at > 0; --at)
      length = length << 8U | static_cast<unsigned char>(pickle[at]);
    pickle.remove_prefix(1 + *width);
    if (!contains("UTX\x8C"sv, opcode)) continue;
    if (length > pickle.size()) break;
    pickle.remove_prefix(strings.emplace_back(pickle.substr(0, length)).size());
  }
  sidecar.parsed = false;
  sidecar.flaws.push_back({"truncated", 0, sidecar.name() + " is truncated",
                           "paddle.jit.load fails on it; the predictor does not read it.",
                           "copy it from the export again, or delete it", false});
}

}  // namespace proglint
