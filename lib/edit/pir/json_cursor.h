#pragma once

#include <cstddef>
#include <string_view>

namespace proglint {

/// Walks JSON that a parser has already accepted, to find where its values lie in the text, which
/// nlohmann_json does not tell.
class JsonCursor {
 public:
  /// `text` starts with a value, or with white space before one.
  explicit JsonCursor(std::string_view text) : text_(text) { skipSpace(); }

  [[nodiscard]] const char* here() const { return text_.data() + at_; }
  /// The text from `start`, an earlier `here`, to the end of the value passed last.
  [[nodiscard]] std::string_view since(const char* start) const {
    return {start, static_cast<std::size_t>(text_.data() + valueEnd_ - start)};
  }

  /// Passes one value and returns it as it is written.
  std::string_view skip();

  /// Passes one value. If it is an object, `visit` gets each key, without its quotes, and must
  /// pass that member's value.
  template <class Visit>
  void members(Visit visit) {  // NOLINT(misc-no-recursion): the loader has limited the depth.
    for (bool more = enter('{'); more; more = proceed()) visit(key());
  }

  /// The same for the elements of an array.
  template <class Visit>
  void elements(Visit visit) {  // NOLINT(misc-no-recursion)
    for (bool more = enter('['); more; more = proceed()) visit();
  }

 private:
  [[nodiscard]] char peek() const { return at_ < text_.size() ? text_[at_] : '\0'; }
  /// These two say whether a member or element comes next.
  bool enter(char bracket);
  bool proceed();
  std::string_view key();
  void step();
  void skipSpace();
  void skipString();
  void skipBrackets();

  std::string_view text_;
  std::size_t at_ = 0;
  std::size_t valueEnd_ = 0;
};

/// The value of the last member of that name, as written; empty if there is none.
std::string_view jsonMember(std::string_view object, std::string_view key);

}  // namespace proglint
