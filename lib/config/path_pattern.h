#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace proglint {

/// A pattern as in .gitignore: `**` stands for any folders, one without `/` matches at any depth,
/// and one that matches a folder matches all in it.
class PathPattern {
 public:
  explicit PathPattern(std::string text);

  /// `path` is relative to the config's folder and has `/` between its parts.
  [[nodiscard]] bool matches(std::string_view path) const;
  /// The parts before the first wildcard. Every match is this path or lies below it.
  [[nodiscard]] std::string fixedStart() const;

 private:
  std::vector<std::string> parts_;
};

bool matchesAnyPattern(std::span<const PathPattern> patterns, std::string_view path);

}  // namespace proglint
