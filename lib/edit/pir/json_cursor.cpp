#include "edit/pir/json_cursor.h"

#include <algorithm>

namespace proglint {

void JsonCursor::skipSpace() {
  while (peek() == ' ' || peek() == '\n' || peek() == '\r' || peek() == '\t') ++at_;
}

void JsonCursor::step() {
  valueEnd_ = at_ = std::min(at_ + 1, text_.size());
  skipSpace();
}

void JsonCursor::skipString() {
  for (++at_; at_ < text_.size() && text_[at_] != '"'; ++at_) {
    if (text_[at_] == '\\') ++at_;
  }
}

void JsonCursor::skipBrackets() {
  for (std::size_t depth = 0; at_ < text_.size(); ++at_) {
    const char next = text_[at_];
    if (next == '"') {
      skipString();
    } else if (next == '{' || next == '[') {
      ++depth;
    } else if ((next == '}' || next == ']') && --depth == 0) {
      return;
    }
  }
}

std::string_view JsonCursor::skip() {
  const char* start = here();
  if (peek() == '"') {
    skipString();
  } else if (peek() == '{' || peek() == '[') {
    skipBrackets();
  } else {
    at_ = std::min(text_.find_first_of(",]} \n\r\t", at_ + 1), text_.size()) - 1;
  }
  step();
  return since(start);
}

bool JsonCursor::enter(char bracket) {
  if (peek() != bracket) {
    skip();
    return false;
  }
  step();
  if (peek() != '}' && peek() != ']') return true;
  step();
  return false;
}

bool JsonCursor::proceed() {
  const bool more = peek() == ',';
  step();
  return more;
}

std::string_view JsonCursor::key() {
  const std::string_view quoted = skip();
  step();
  return quoted.substr(1, quoted.size() - 2);
}

std::string_view jsonMember(std::string_view object, std::string_view key) {
  std::string_view found;
  if (object.empty()) return found;
  JsonCursor cursor(object);
  cursor.members([&](std::string_view name) {
    const std::string_view value = cursor.skip();
    if (name == key) found = value;
  });
  return found;
}

}  // namespace proglint
