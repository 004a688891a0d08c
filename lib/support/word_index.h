#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#include "support/stable_hash.h"

namespace proglint {

/// A word as an index knows it: by its hash alone, which is never 0.
struct WordKey {
  constexpr explicit WordKey(std::string_view word) : hash(StableHash().add(word).value() | 1U) {}

  std::uint64_t hash;
};

/// Values by word, in a table that the compiler fills, so that no run spends time on building it.
template <class Value>
class WordIndex {
 public:
  /// `Words::list` calls its argument with each word and its value. A word may have several.
  template <class Words>
  static WordIndex of() {
    static constexpr auto kSlots = fill<Words, std::bit_ceil(2 * count<Words>())>();
    return WordIndex(kSlots);
  }

  /// Calls `visit` with each value of the word, in the order of the list.
  template <class Visit>
  void forEach(WordKey key, Visit visit) const {
    for (std::size_t step = 0;; ++step) {
      const Slot& slot = slots_[position(key, step, slots_.size())];
      if (slot.hash == 0) return;
      if (slot.hash == key.hash) visit(slot.value);
    }
  }

  /// The first value of the word, or null.
  [[nodiscard]] const Value* find(WordKey key) const {
    const Value* first = nullptr;
    forEach(key, [&](const Value& value) { first = first != nullptr ? first : &value; });
    return first;
  }

 private:
  struct Slot {
    std::uint64_t hash = 0;
    Value value{};
  };

  explicit WordIndex(std::span<const Slot> slots) : slots_(slots) {}

  static constexpr std::size_t position(WordKey key, std::size_t step, std::size_t size) {
    return (static_cast<std::size_t>(key.hash >> 32U) + step) & (size - 1);
  }

  template <class Words>
  static constexpr std::size_t count() {
    std::size_t words = 0;
    Words::list([&](std::string_view /*word*/, Value /*value*/) { ++words; });
    return words;
  }

  template <class Words, std::size_t kSize>
  static constexpr std::array<Slot, kSize> fill() {
    std::array<Slot, kSize> slots{};
    Words::list([&](std::string_view word, Value value) {
      const WordKey key(word);
      std::size_t step = 0;
      while (slots[position(key, step, kSize)].hash != 0) ++step;
      slots[position(key, step, kSize)] = {key.hash, value};
    });
    return slots;
  }

  /// At least half are empty, so that a search ends soon.
  std::span<const Slot> slots_;
};

}  // namespace proglint
