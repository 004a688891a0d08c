#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "support/arena.h"
#include "support/stable_hash.h"

namespace proglint {

/// A read-only JSON value in an arena, in which repeated values share their children.
/// Asking a value for what it does not hold gives null, nothing or zero.
class JsonNode {
 public:
  enum class Kind : std::uint8_t { Null, Bool, Integer, Real, String, Array, Object };

  [[nodiscard]] Kind kind() const { return kind_; }
  [[nodiscard]] bool is(Kind kind) const { return kind_ == kind; }
  /// False for what a look-up did not find; true for a `null` that the file spells out.
  [[nodiscard]] bool exists() const { return this != &kAbsent; }
  /// One address for the arrays, or objects, that were parsed from the same text; null if empty.
  [[nodiscard]] const void* identity() const {
    return size_ > 0 && (is(Kind::Array) || is(Kind::Object)) ? children_ : nullptr;
  }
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

  /// The last member of that name.
  const JsonNode& operator[](std::string_view name) const { return member(keyOf(name)); }
  [[nodiscard]] const JsonNode& at(std::size_t index) const {
    return index < elements().size() ? children_[index] : kAbsent;
  }

 private:
  friend class JsonTreeBuilder;

  /// Names are only ever looked up, so a member keeps just the hash of its own.
  static constexpr std::uint64_t keyOf(std::string_view name) {
    return StableHash().add(name).value();
  }
  [[nodiscard]] const JsonNode& member(std::uint64_t key) const {
    for (std::size_t i = is(Kind::Object) ? size_ : 0; i-- > 0;) {
      if (children_[i].key_ == key) return children_[i];
    }
    return kAbsent;
  }

  static const JsonNode kAbsent;

  Kind kind_ = Kind::Null;
  std::uint32_t size_ = 0;
  std::uint64_t key_ = 0;
  union {
    std::int64_t integer_ = 0;
    double real_;
    const char* text_;
    const JsonNode* children_;
  };
};

/// Strings go into `strings` and may outlive the tree, which goes into `nodes`. Throws LoadError.
JsonNode parseJsonTree(std::string_view text, Arena& nodes, Arena& strings);

}  // namespace proglint
