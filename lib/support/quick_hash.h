#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string_view>

namespace proglint {

/// Quicker than `std::hash` on short text. It differs between systems, so nothing stores it.
inline std::size_t quickHash(std::string_view text) {
  constexpr std::uint64_t kGoldenRatio = 0x9e3779b97f4a7c15U;
  constexpr std::size_t kWord = sizeof(std::uint64_t);
  std::uint64_t hash = text.size();
  const auto mixWordAt = [&](std::size_t at) {
    std::uint64_t word = 0;
    std::memcpy(&word, text.data() + at, kWord);
    hash = (hash ^ word) * kGoldenRatio;
    hash ^= hash >> 32U;
  };
  if (text.size() < kWord) {
    for (const char byte : text) hash = hash << 8U | static_cast<unsigned char>(byte);
  } else {
    for (std::size_t at = 0; at + kWord < text.size(); at += kWord) mixWordAt(at);
    mixWordAt(text.size() - kWord);
  }
  return static_cast<std::size_t>(hash * kGoldenRatio >> 32U);
}

}  // namespace proglint
