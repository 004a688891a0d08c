#pragma once

#include <cstdint>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>

namespace proglint {

/// Why a file gave no program.
class LoadError : public std::runtime_error {
 public:
  enum class Cause : std::uint8_t { WrongKind, Corrupt, Limit };

  LoadError(Cause why, const std::string& message, std::string advice)
      : std::runtime_error(message), cause(why), help(std::move(advice)) {}

  Cause cause;
  std::string help;
  /// A short, stable name for what the file is ("git-lfs-pointer") or what broke it ("truncated").
  std::string reason;
  std::optional<std::int64_t> byteOffset;
  std::optional<std::int64_t> line;
};

/// A program that is damaged. `reason` is the stable name.
inline LoadError corruptProgram(std::string reason, const std::string& message, std::string help) {
  LoadError error(LoadError::Cause::Corrupt, message, std::move(help));
  error.reason = std::move(reason);
  return error;
}

/// Throws LoadError if there are more than `most` of `what` ("ops").
void checkLimit(std::uintmax_t count, std::uintmax_t most, std::string_view what);

}  // namespace proglint
