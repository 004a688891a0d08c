#include "load/sidecars/document.h"

#include <charconv>
#include <ranges>

namespace proglint {

const std::vector<DocumentNode>& DocumentNode::items() const {
  static const std::vector<DocumentNode> kNone;
  return children ? *children : kNone;
}

const DocumentNode& DocumentNode::operator[](std::string_view name) const {
  static const DocumentNode kAbsent;
  if (kind != Kind::Map) return kAbsent;
  for (const DocumentNode& child : std::views::reverse(items())) {
    if (child.key == name) return child;
  }
  return kAbsent;
}

std::optional<std::int64_t> DocumentNode::integer() const {
  // A leading zero makes it octal.
  if (kind != Kind::Number || (text.size() > 1 && text.front() == '0')) return std::nullopt;
  std::int64_t value = 0;
  const char* end = text.data() + text.size();
  const auto [stop, error] = std::from_chars(text.data(), end, value);
  return error == std::errc() && stop == end ? std::optional(value) : std::nullopt;
}

}  // namespace proglint
