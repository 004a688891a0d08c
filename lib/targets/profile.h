#pragma once

#include <optional>
#include <string_view>
#include <utility>
#include <vector>

namespace proglint {

/// What one release of a runtime or converter accepts: sorted lines of a fact, its subject and
/// some words, searched in place. docs/targets.md lists the facts.
class Profile {
 public:
  /// `text` must outlive this.
  explicit Profile(std::string_view text = {}) : text_(text) {}

  /// The words of that line, with spaces between them; nothing if there is no such line.
  [[nodiscard]] std::optional<std::string_view> find(std::string_view fact,
                                                     std::string_view subject) const;
  /// Each line of that fact, as its subject and its words.
  [[nodiscard]] std::vector<std::pair<std::string_view, std::string_view>> all(
      std::string_view fact) const;
  /// Empty if there is no such line.
  [[nodiscard]] std::vector<std::string_view> words(std::string_view fact,
                                                    std::string_view subject) const;
  [[nodiscard]] bool says(std::string_view fact, std::string_view subject,
                          std::string_view word) const;
  /// 0 if there is no such line.
  [[nodiscard]] int number(std::string_view fact, std::string_view subject) const;

 private:
  std::string_view text_;
};

/// The number at the start of `text`, which is removed from it; nothing if there is none.
std::optional<int> takeNumber(std::string_view& text);

}  // namespace proglint
