#include <fmt/format.h>
#include <yaml.h>

#include <algorithm>
#include <map>
#include <new>
#include <ranges>
#include <utility>

#include "load/sidecars/document.h"
#include "support/contains.h"

namespace proglint {
namespace {

using NodeKind = DocumentNode::Kind;
using Cause = DocumentError::Cause;

std::string_view textOf(const yaml_char_t* text) {
  return text != nullptr ? reinterpret_cast<const char*>(text) : "";
}

bool isDigits(std::string_view text, std::string_view digits = "0123456789_") {
  return !text.empty() && text.front() != '_' &&
         text.find_first_not_of(digits) == std::string_view::npos;
}

/// Decimal, octal and hexadecimal integers, and fractions with no exponent.
bool isYamlNumber(std::string_view text) {
  if (text.starts_with('-') || text.starts_with('+')) text.remove_prefix(1);
  if (text.starts_with("0x")) return isDigits(text.substr(2), "0123456789abcdefABCDEF_");
  const std::size_t point = text.find('.');
  if (point == std::string_view::npos)
    return text.starts_with('0') ? isDigits(text, "01234567_") : isDigits(text);
  return isDigits(text.substr(0, point)) &&
         (point + 1 == text.size() || isDigits(text.substr(point + 1)));
}

/// By YAML 1.1 as PyYAML has it, where a bare `y` or `n` is text.
NodeKind kindOfPlainScalar(std::string_view text) {
  if (isOneOf(text, {"", "~", "null", "Null", "NULL"})) return NodeKind::Null;
  if (isOneOf(text, {"true", "True", "TRUE", "false", "False", "FALSE", "yes", "Yes", "YES", "no",
                     "No", "NO", "on", "On", "ON", "off", "Off", "OFF"}))
    return NodeKind::Boolean;
  if (isOneOf(text, {"=", "<<"})) return NodeKind::OtherScalar;
  return isYamlNumber(text) ? NodeKind::Number : NodeKind::Text;
}

class YamlReader {
 public:
  explicit YamlReader(std::string_view text) : text_(text) {
    if (yaml_parser_initialize(&parser_) == 0) throw std::bad_alloc();
    yaml_parser_set_input_string(
        &parser_, reinterpret_cast<const unsigned char*>(text.empty() ? "" : text.data()),
        text.size());
  }
  YamlReader(const YamlReader&) = delete;
  YamlReader& operator=(const YamlReader&) = delete;
  ~YamlReader() {
    yaml_event_delete(&event_);
    yaml_parser_delete(&parser_);
  }

  DocumentNode readDocument() {
    next();
    if (next() == YAML_STREAM_END_EVENT) return {};
    next();
    DocumentNode root = readNode(0);
    next();
    if (next() != YAML_STREAM_END_EVENT)
      throw DocumentError(Cause::Syntax, line(), "a second document starts here");
    return root;
  }

 private:
  struct Anchor {
    DocumentNode node;
    std::size_t values = 0;
    std::size_t bytes = 0;
    std::size_t height = 0;
  };

  [[nodiscard]] std::int64_t line() const {
    return static_cast<std::int64_t>(event_.start_mark.line) + 1;
  }

  yaml_event_type_t next() {
    yaml_event_delete(&event_);
    if (yaml_parser_parse(&parser_, &event_) != 0) return event_.type;
    if (parser_.error == YAML_MEMORY_ERROR) throw std::bad_alloc();
    const std::string problem = parser_.problem != nullptr ? parser_.problem : "it is malformed";
    if (parser_.error == YAML_READER_ERROR) {
      throw DocumentError(Cause::Encoding,
                          std::ranges::count(text_.substr(0, parser_.problem_offset), '\n') + 1,
                          problem);
    }
    // An open quote is noticed only at the end of the file.
    const bool inToken = parser_.error == YAML_SCANNER_ERROR && parser_.context != nullptr;
    throw DocumentError(
        Cause::Syntax,
        static_cast<std::int64_t>((inToken ? parser_.context_mark : parser_.problem_mark).line) + 1,
        parser_.context != nullptr ? fmt::format("{} {}", problem, parser_.context) : problem);
  }

  void spend(std::size_t values, std::size_t bytes, std::size_t depth) {
    deepest_ = std::max(deepest_, depth);
    const auto refuse = [&](std::size_t most, std::string_view what) {
      return DocumentError(
          Cause::Limit, line(),
          fmt::format("with its aliases written out, it has more than {} {}", most, what));
    };
    values_ += values;
    bytes_ += bytes;
    if (values_ > kMaxSidecarValues) throw refuse(kMaxSidecarValues, "values");
    if (bytes_ > kMaxSidecarBytes) throw refuse(kMaxSidecarBytes, "bytes");
    if (depth > kMaxSidecarDepth) throw refuse(kMaxSidecarDepth, "levels");
  }

  DocumentNode readAlias(std::size_t depth) {
    const std::string name(textOf(event_.data.alias.anchor));
    const auto found = anchors_.find(name);
    if (found == anchors_.end())
      throw DocumentError(Cause::Syntax, line(), fmt::format("the alias *{} has no anchor", name));
    spend(found->second.values, found->second.bytes, depth + found->second.height);
    DocumentNode node = found->second.node;
    node.line = line();
    return node;
  }

  void readScalar(DocumentNode& node) {
    const auto& scalar = event_.data.scalar;
    spend(0, scalar.length, 0);
    node.text.assign(reinterpret_cast<const char*>(scalar.value), scalar.length);
    const std::string_view tag = textOf(scalar.tag);
    const bool isText = tag.empty() ? scalar.style != YAML_PLAIN_SCALAR_STYLE
                                    : tag.ends_with("str") || tag.ends_with("unicode");
    node.kind = isText ? NodeKind::Text : kindOfPlainScalar(node.text);
  }

  // NOLINTNEXTLINE(misc-no-recursion): spend limits the depth.
  std::vector<DocumentNode> readEntries(std::size_t depth) {
    std::vector<DocumentNode> entries;
    std::vector<DocumentNode> merged;
    while (next() != YAML_MAPPING_END_EVENT) {
      const DocumentNode key = readNode(depth);
      next();
      DocumentNode value = readNode(depth);
      if (key.kind == NodeKind::OtherScalar && key.text == "<<") {
        // The first of several maps wins, and the map's own keys win over all.
        const std::vector<DocumentNode> maps =
            value.kind == NodeKind::List ? value.items() : std::vector{value};
        for (const DocumentNode& map : std::views::reverse(maps))
          merged.insert(merged.end(), map.items().begin(), map.items().end());
        continue;
      }
      value.key = key.text;
      value.line = key.line;
      entries.push_back(std::move(value));
    }
    entries.insert(entries.begin(), merged.begin(), merged.end());
    return entries;
  }

  [[nodiscard]] std::string_view anchorName() const {
    if (event_.type == YAML_SCALAR_EVENT) return textOf(event_.data.scalar.anchor);
    return textOf(event_.type == YAML_MAPPING_START_EVENT ? event_.data.mapping_start.anchor
                                                          : event_.data.sequence_start.anchor);
  }

  /// From the event that starts it to the one that ends it.
  // NOLINTNEXTLINE(misc-no-recursion)
  DocumentNode readNode(std::size_t depth) {
    if (event_.type == YAML_ALIAS_EVENT) return readAlias(depth);
    const std::string anchor(anchorName());
    // An alias within its own anchor reads as null.
    if (!anchor.empty()) anchors_[anchor] = {.values = 1};
    const Anchor before{{}, values_, bytes_, std::exchange(deepest_, 0)};
    spend(1, 0, depth);
    DocumentNode node{.line = line()};
    if (event_.type == YAML_SCALAR_EVENT) {
      readScalar(node);
    } else if (event_.type == YAML_MAPPING_START_EVENT) {
      node.kind = NodeKind::Map;
      node.children = std::make_shared<const std::vector<DocumentNode>>(readEntries(depth + 1));
    } else {
      std::vector<DocumentNode> items;
      while (next() != YAML_SEQUENCE_END_EVENT) items.push_back(readNode(depth + 1));
      node.kind = NodeKind::List;
      node.children = std::make_shared<const std::vector<DocumentNode>>(std::move(items));
    }
    if (!anchor.empty())
      anchors_[anchor] = {node, values_ - before.values, bytes_ - before.bytes, deepest_ - depth};
    deepest_ = std::max(deepest_, before.height);
    return node;
  }

  std::string_view text_;
  yaml_parser_t parser_{};
  yaml_event_t event_{};
  std::map<std::string, Anchor> anchors_;
  /// So far, with the aliases written out.
  std::size_t values_ = 0;
  std::size_t bytes_ = 0;
  /// Within the node that is being read.
  std::size_t deepest_ = 0;
};

}  // namespace

DocumentNode parseYaml(std::string_view text) { return YamlReader(text).readDocument(); }

}  // namespace proglint
