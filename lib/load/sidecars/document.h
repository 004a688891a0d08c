#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace proglint {

// docs/limits.md states these for users.
inline constexpr std::size_t kMaxSidecarBytes = std::size_t{16} << 20U;
/// With every alias counted as all that it stands for.
inline constexpr std::size_t kMaxSidecarValues = 1'000'000;
inline constexpr std::size_t kMaxSidecarDepth = 64;

/// A value of a YAML or protobuf text file. Aliases share their children.
struct DocumentNode {
  enum class Kind : std::uint8_t { Null, Text, Number, Boolean, OtherScalar, List, Map };

  Kind kind = Kind::Null;
  /// In a map, that of its key.
  std::int64_t line = 0;
  std::string key;
  /// Of a scalar.
  std::string text;
  std::shared_ptr<const std::vector<DocumentNode>> children;

  /// Of a list or a map; else none.
  [[nodiscard]] const std::vector<DocumentNode>& items() const;
  /// The last value of that key; one with no line if there is none, or if this is no map.
  const DocumentNode& operator[](std::string_view name) const;
  [[nodiscard]] bool exists() const { return line > 0; }
  /// Of a whole number in decimal digits.
  [[nodiscard]] std::optional<std::int64_t> integer() const;
};

/// Why a text gave no document.
class DocumentError : public std::runtime_error {
 public:
  enum class Cause : std::uint8_t { Syntax, Encoding, Limit };

  DocumentError(Cause why, std::int64_t where, const std::string& message)
      : std::runtime_error(message), cause(why), line(where) {}

  Cause cause;
  std::int64_t line;
};

/// Scalars get the types that PyYAML gives them. Throws DocumentError.
DocumentNode parseYaml(std::string_view text);

/// The fields of Serving's and Triton's configs that bear on the program; a repeated one is a list.
/// Throws DocumentError.
DocumentNode parseServerConfig(std::string_view text);

}  // namespace proglint
