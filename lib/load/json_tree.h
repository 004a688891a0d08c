#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "support/arena.h"

namespace proglint {

/// A read-only JSON value in an arena, at a fraction of the cost of nlohmann::json's own tree.
/// Asking a value for what it does not hold gives null, nothing or zero.
class JsonNode {
 public:
  enum class Kind : std::uint8_t { Null, Bool, Integer, Real, String, Array, Object };

  [[nodiscard]] Kind kind() const { return kind_; }
  [[nodiscard]] bool is(Kind kind) const { return kind_ == kind; }
  [[nodiscard]] bool isWhole() const { return is(Kind::Integer) || is(Kind::Bool); }

  [[nodiscard]] std::int64_t integer() const { return isWhole() ? integer_ : 0; }
  [[nodiscard]] double real() const {
    return is(Kind::Real) ? real_ : static_cast<double>(integer());
  }
  [[nodiscard]] std::string_view text() const {
    return is(Kind::String) ? std::string_view(text_, size_) : std::string_view();
  }
  [[nodiscard]] std::span<const JsonNode> elements() const {
    return is(Kind::Array) ? std::span(children_, size_) : std::span<const JsonNode>();
  }

  const JsonNode& operator[](std::string_view key) const;
  [[nodiscard]] const JsonNode& at(std::size_t index) const;

 private:
  friend class JsonTreeBuilder;

  Kind kind_ = Kind::Null;
  std::uint32_t size_ = 0;
  union {
    std::int64_t integer_ = 0;
    double real_;
    const char* text_;
    /// An object's keys and values alternate.
    const JsonNode* children_;
  };
};

/// Strings go into `strings` and may outlive the tree, which goes into `nodes`. Throws LoadError
/// and LimitExceeded.
JsonNode parseJsonTree(std::string_view text, Arena& nodes, Arena& strings);

}  // namespace proglint
