#include "judge/fingerprints.h"

#include <fmt/format.h>

#include <unordered_map>

#include "support/stable_hash.h"

namespace proglint {

void assignFingerprints(FileReport& file) {
  std::unordered_map<std::uint64_t, std::size_t> occurrences;
  for (Diagnostic& found : file.diagnostics) {
    StableHash hash;
    hash.add(found.rule).add(file.policy.names.stable).add(found.opType).add(found.target);
    // A PIR value's number shifts with every op before it.
    hash.add(found.variable.starts_with('%') ? "" : found.variable);
    for (const auto& [key, value] : found.data) {
      const auto* text = std::get_if<std::string>(&value);
      if (key == "slot" && text != nullptr) hash.add(*text);
    }
    const std::size_t occurrence = occurrences[hash.value()]++;
    found.fingerprint = fmt::format("{:016x}", hash.add(std::to_string(occurrence)).value());
  }
}

}  // namespace proglint
