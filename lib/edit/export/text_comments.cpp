#include "edit/export/text_comments.h"

#include <algorithm>

#include "support/text.h"

namespace proglint {

TextComments::TextComments(std::string_view text) {
  text = withoutByteOrderMark(text);
  std::size_t at = 0;
  while ((at = text.find_first_not_of(" \t\r\n", at)) < text.size() && text[at] == '#') {
    at = std::min(text.find('\n', at), text.size() - 1) + 1;
    header = text.substr(0, at);
  }
  for (char quote = '\0'; at < text.size(); ++at) {
    const char c = text[at];
    if (quote != '\0') {
      if (c == '\\') ++at;
      if (c == quote) quote = '\0';
    } else if (c == '"' || c == '\'') {
      quote = c;
    } else if (c == '#') {
      firstInnerLine = static_cast<std::size_t>(std::ranges::count(text.substr(0, at), '\n')) + 1;
      return;
    }
  }
}

}  // namespace proglint
