#include "load/pir/json_tree.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <nlohmann/json.hpp>
#include <utility>
#include <vector>

#include "ir/limits.h"
#include "load/load_error.h"
#include "load/pir/json_repeats.h"
#include "support/contains.h"

namespace proglint {
namespace {

constexpr JsonNode kJsonNull{};

LoadError explainJsonError(std::string_view text, std::size_t position, std::string_view what) {
  const std::size_t offset = std::min(position, text.size());
  const auto line = 1 + std::ranges::count(text.substr(0, offset - (offset > 0 ? 1 : 0)), '\n');
  // nlohmann's message is "[id] parse error at ...: ... - CAUSE; last read: 'TEXT'".
  std::string_view cause = what.substr(0, what.find("; last read"));
  if (const std::size_t dash = cause.find(" - "); dash != std::string_view::npos) {
    cause.remove_prefix(dash + 3);
  }
  LoadError error =
      position > text.size()
          ? corruptProgram(
                "truncated",
                fmt::format("the program is truncated: its JSON ends at byte {}", offset),
                "copy or download it again, and compare its size with the original's")
          : corruptProgram("malformed",
                           fmt::format("the program's JSON is malformed at line {}, byte {}: {}",
                                       line, offset, cause.substr(0, 200)),
                           "undo the edit at that place, or export the program again");
  error.byteOffset = static_cast<std::int64_t>(offset);
  error.line = line;
  return error;
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming, readability-convert-member-functions-to-static)
/// The receiver of nlohmann's SAX events, which fixes the names of its functions.
class JsonTreeBuilder {
 public:
  JsonTreeBuilder(std::string_view text, Arena& nodes, Arena& strings)
      : text_(text), nodes_(nodes), strings_(strings) {}

  JsonNode build() {
    nlohmann::json::sax_parse(SharedPlace(place_), SharedPlace(end_), this);
    return pending_.front();
  }

  bool null() {
    add(JsonNode::Kind::Null);
    return true;
  }
  bool boolean(bool value) {
    add(JsonNode::Kind::Bool).integer_ = value ? 1 : 0;
    return true;
  }
  bool number_integer(std::int64_t value) {
    add(JsonNode::Kind::Integer).integer_ = value;
    return true;
  }
  bool number_unsigned(std::uint64_t value) {
    return number_integer(static_cast<std::int64_t>(value));
  }
  bool number_float(double value, const std::string& /*spelling*/) {
    // Paddle takes 3.0 where it wants 3.
    if (std::abs(value) < 0x1p53 && value == std::trunc(value))
      return number_integer(static_cast<std::int64_t>(value));
    add(JsonNode::Kind::Real).real_ = value;
    return true;
  }
  bool string(const std::string& value) {
    add(JsonNode::Kind::String, value.size()).text_ = keep(value);
    return true;
  }
  bool key(const std::string& name) {
    key_ = JsonNode::keyOf(name);
    return true;
  }
  bool binary(const nlohmann::json::binary_t& /*value*/) { return false; }
  bool start_object(std::size_t /*size*/) { return open(JsonNode::Kind::Object); }
  bool end_object() { return close(); }
  bool start_array(std::size_t /*size*/) { return open(JsonNode::Kind::Array); }
  bool end_array() { return close(); }
  bool parse_error(std::size_t position, const std::string& /*token*/,
                   const std::exception& error) {
    throw explainJsonError(text_, position + passedOver_, error.what());
  }

 private:
  JsonNode& add(JsonNode::Kind kind, std::size_t size = 0) {
    JsonNode& node = pending_.emplace_back();
    node.kind_ = kind;
    node.key_ = std::exchange(key_, 0);
    node.size_ = static_cast<std::uint32_t>(size);
    return node;
  }

  /// A file repeats a few dozen strings, so most are found among those kept last.
  const char* keep(std::string_view value) {
    if (value.empty()) return "";
    const auto byte = [&](std::size_t at) { return static_cast<unsigned char>(value[at]); };
    const std::size_t hash =
        value.size() * 131 + byte(0) * 31U + byte(value.size() / 2) * 7U + byte(value.size() - 1);
    std::string_view& kept = recent_[hash % recent_.size()];
    if (kept != value) kept = strings_.copyText(value);
    return kept.data();
  }

  /// Most of PIR's bytes are attributes and types that an earlier op has too.
  static bool mayRepeat(const JsonNode& node) {
    constexpr std::array kKeys{JsonNode::keyOf("A"), JsonNode::keyOf("AT"), JsonNode::keyOf("OA"),
                               JsonNode::keyOf("TT")};
    return contains(kKeys, node.key_);
  }

  bool open(JsonNode::Kind kind) {
    // A region inside an op takes six levels.
    checkLimit(open_.size() + 1, kMaxNesting * 6 + 32, "levels of JSON nested in one another");
    const JsonNode& node = add(kind);
    OpenValue& value = open_.emplace_back();
    value.firstChild = pending_.size();
    if (!mayRepeat(node)) return true;
    // The parser has read just the bracket. Of a repeat, it gets to see only the other one.
    value.text = place_ - 1;
    value.repeats = parsed_.startOf({value.text, end_});
    if (value.repeats == nullptr) return true;
    const std::size_t inside = value.repeats->first.size() - 2;
    place_ += inside;
    passedOver_ += inside;
    return true;
  }

  bool close() {
    const OpenValue value = open_.back();
    open_.pop_back();
    JsonNode& node = pending_[value.firstChild - 1];
    if (value.repeats != nullptr) {
      node.size_ = value.repeats->second.size_;
      node.children_ = value.repeats->second.children_;
      return true;
    }
    const auto children =
        nodes_.copy(std::span<const JsonNode>(pending_).subspan(value.firstChild));
    node.size_ = static_cast<std::uint32_t>(children.size());
    node.children_ = children.data();
    if (value.text != nullptr) parsed_.add({value.text, place_}, node);
    pending_.resize(value.firstChild);
    return true;
  }

  struct OpenValue {
    std::size_t firstChild = 0;
    /// Where it starts, if it may repeat.
    const char* text = nullptr;
    const ParsedValues::Entry* repeats = nullptr;
  };

  std::string_view text_;
  const char* place_ = text_.data();
  const char* end_ = text_.data() + text_.size();
  Arena& nodes_;
  Arena& strings_;
  std::array<std::string_view, 1021> recent_;
  /// Of the member whose value comes next.
  std::uint64_t key_ = 0;
  /// Every open array and object, each followed by its children so far.
  std::vector<JsonNode> pending_;
  std::vector<OpenValue> open_;
  ParsedValues parsed_;
  /// The bytes that the parser has not seen, and so has not counted.
  std::size_t passedOver_ = 0;
};
// NOLINTEND(readability-identifier-naming, readability-convert-member-functions-to-static)

const JsonNode& JsonNode::member(std::uint64_t key) const {
  for (std::size_t i = is(Kind::Object) ? size_ : 0; i-- > 0;) {
    if (children_[i].key_ == key) return children_[i];
  }
  return kJsonNull;
}

bool JsonNode::exists() const { return this != &kJsonNull; }

const JsonNode& JsonNode::at(std::size_t index) const {
  return index < elements().size() ? children_[index] : kJsonNull;
}

JsonNode parseJsonTree(std::string_view text, Arena& nodes, Arena& strings) {
  return JsonTreeBuilder(text, nodes, strings).build();
}

}  // namespace proglint
