#include "load/pir/json_tree.h"

#include <rapidjson/reader.h>

#include <array>
#include <charconv>
#include <cmath>
#include <cstdlib>
#include <memory>
#include <utility>
#include <vector>

#include "ir/limits.h"
#include "load/pir/json_errors.h"
#include "load/pir/json_repeats.h"
#include "support/contains.h"
#include "support/text.h"

namespace proglint {
namespace {

// NOLINTBEGIN(readability-identifier-naming, readability-convert-member-functions-to-static)
/// The parser's input. Whoever gets the parser's events can move it on.
struct JsonInput {
  using Ch = char;

  [[nodiscard]] Ch Peek() const { return place != end ? *place : '\0'; }
  Ch Take() { return place != end ? *place++ : '\0'; }
  [[nodiscard]] std::size_t Tell() const { return static_cast<std::size_t>(place - start); }
  // The parser names these, but calls them only to parse in place.
  Ch* PutBegin() { return nullptr; }
  void Put(Ch /*byte*/) {}
  std::size_t PutEnd(Ch* /*begin*/) { return 0; }

  const char* start;
  const char* place;
  const char* end;
};

/// RapidJSON turns the escape `\udc00` into these bytes, where Paddle's parser refuses it.
bool hasLoneSurrogate(std::string_view text) {
  for (auto at = text.find('\xED'); at != std::string_view::npos; at = text.find('\xED', at + 1)) {
    if (static_cast<unsigned char>(text[at + 1]) >= 0xA0) return true;
  }
  return false;
}

}  // namespace
}  // namespace proglint

/// Lets the parser keep its place in a register within a string or a number.
template <>
struct rapidjson::StreamTraits<proglint::JsonInput> {
  static constexpr int copyOptimization = 1;
};

namespace proglint {

/// The receiver of RapidJSON's events, which fixes the names of its functions.
class JsonTreeBuilder : public rapidjson::BaseReaderHandler<rapidjson::UTF8<>, JsonTreeBuilder> {
 public:
  JsonTreeBuilder(std::string_view text, Arena& nodes, Arena& strings)
      : text_(text), nodes_(nodes), strings_(strings) {}

  JsonNode build() {
    // Its own conversion of numbers is not exact.
    constexpr unsigned kFlags =
        rapidjson::kParseValidateEncodingFlag | rapidjson::kParseNumbersAsStringsFlag;
    const rapidjson::ParseResult result = rapidjson::Reader().Parse<kFlags>(input_, *this);
    if (!result.IsError()) return pending_.front();
    throw input_.place == input_.end ? truncatedJson(text_)
                                     : malformedJson(text_, result.Offset(), result.Code());
  }

  // NOLINTBEGIN(bugprone-derived-method-shadowing-base-method): the base is a static interface.
  bool Null() {
    add(JsonNode::Kind::Null);
    return true;
  }
  bool Bool(bool value) {
    add(JsonNode::Kind::Bool).integer_ = value ? 1 : 0;
    return true;
  }
  bool RawNumber(const char* digits, std::size_t size, bool /*copy*/) {
    std::int64_t whole = 0;
    const auto [end, error] = std::from_chars(digits, digits + size, whole);
    if (end != digits + size) return addReal(digits);
    if (error != std::errc()) {
      std::uint64_t large = 0;
      if (std::from_chars(digits, end, large).ec != std::errc()) return addReal(digits);
      whole = static_cast<std::int64_t>(large);
    }
    add(JsonNode::Kind::Integer).integer_ = whole;
    return true;
  }
  bool String(const char* bytes, std::size_t size, bool /*copy*/) {
    const char* kept = keep({bytes, size});
    add(JsonNode::Kind::String, size).text_ = kept;
    return true;
  }
  bool Key(const char* bytes, std::size_t size, bool /*copy*/) {
    key_ = JsonNode::keyOf({bytes, size});
    return true;
  }
  bool StartObject() { return open(JsonNode::Kind::Object); }
  bool EndObject(std::size_t /*size*/) { return close(); }
  bool StartArray() { return open(JsonNode::Kind::Array); }
  bool EndArray(std::size_t /*size*/) { return close(); }
  // NOLINTEND(bugprone-derived-method-shadowing-base-method)

 private:
  JsonNode& add(JsonNode::Kind kind, std::size_t size = 0) {
    JsonNode& node = pending_.emplace_back();
    node.kind_ = kind;
    node.key_ = std::exchange(key_, 0);
    node.size_ = static_cast<std::uint32_t>(size);
    return node;
  }

  [[noreturn]] void refuse(rapidjson::ParseErrorCode code) const {
    throw malformedJson(text_, input_.Tell(), code);
  }

  bool addReal(const char* digits) {
    const double value = std::strtod(digits, nullptr);
    if (std::isinf(value)) refuse(rapidjson::kParseErrorNumberTooBig);
    // Paddle takes 3.0 where it wants 3.
    const auto whole = std::abs(value) < 0x1p53 ? static_cast<std::int64_t>(value) : 0;
    if (static_cast<double>(whole) == value) {
      add(JsonNode::Kind::Integer).integer_ = whole;
    } else {
      add(JsonNode::Kind::Real).real_ = value;
    }
    return true;
  }

  /// A file repeats a few dozen strings, so most are found among those kept last.
  const char* keep(std::string_view value) {
    if (value.empty()) return "";
    std::string_view& kept = recent_[quickHash(value) % recent_.size()];
    if (kept == value) return kept.data();
    if (hasLoneSurrogate(value)) refuse(rapidjson::kParseErrorStringUnicodeSurrogateInvalid);
    kept = strings_.copyText(value);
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
    value.text = input_.place - 1;
    const std::string_view rest(value.text, input_.end);
    value.bucket = parsed_.bucketOf(rest);
    value.repeats = parsed_.startOf(value.bucket, rest);
    if (value.repeats != nullptr) input_.place += value.repeats->text.size() - 2;
    return true;
  }

  bool close() {
    const OpenValue value = open_.back();
    open_.pop_back();
    JsonNode& node = pending_[value.firstChild - 1];
    if (value.repeats != nullptr) {
      node.size_ = value.repeats->value.size_;
      node.children_ = value.repeats->value.children_;
      return true;
    }
    const auto children =
        nodes_.copy(std::span<const JsonNode>(pending_).subspan(value.firstChild));
    node.size_ = static_cast<std::uint32_t>(children.size());
    node.children_ = children.data();
    if (value.text != nullptr) parsed_.add(value.bucket, {value.text, input_.place}, node);
    pending_.resize(value.firstChild);
    return true;
  }

  struct OpenValue {
    std::size_t firstChild = 0;
    /// Where it starts, if it may repeat.
    const char* text = nullptr;
    std::size_t bucket = 0;
    const ParsedValues::Entry* repeats = nullptr;
  };

  std::string_view text_;
  JsonInput input_{std::to_address(text_.begin()),
                   std::to_address(withoutByteOrderMark(text_).begin()),
                   std::to_address(text_.end())};
  Arena& nodes_;
  Arena& strings_;
  std::array<std::string_view, 256> recent_;
  /// Of the member whose value comes next.
  std::uint64_t key_ = 0;
  /// Every open array and object, each followed by its children so far.
  std::vector<JsonNode> pending_;
  std::vector<OpenValue> open_;
  ParsedValues parsed_{text_.size()};
};
// NOLINTEND(readability-identifier-naming, readability-convert-member-functions-to-static)

const JsonNode JsonNode::kAbsent{};

JsonNode parseJsonTree(std::string_view text, Arena& nodes, Arena& strings) {
  return JsonTreeBuilder(text, nodes, strings).build();
}

}  // namespace proglint
