#pragma once

#include <cstdint>
#include <string_view>

namespace proglint {

/// 64-bit FNV-1a. Users store its results, so it must be the same on every system and release.
class StableHash {
 public:
  /// Each part is closed by a zero byte, so ("ab", "c") and ("a", "bc") differ.
  constexpr StableHash& add(std::string_view part) {
    for (const char byte : part) mix(static_cast<unsigned char>(byte));
    mix(0);
    return *this;
  }

  [[nodiscard]] constexpr std::uint64_t value() const { return value_; }

 private:
  constexpr void mix(unsigned char byte) { value_ = (value_ ^ byte) * 0x100000001b3U; }

  std::uint64_t value_ = 0xcbf29ce484222325U;
};

}  // namespace proglint
