#pragma once

#include <bitset>
#include <cstdint>

namespace proglint {

/// Something that is known of an op type. ops/traits.h lists them.
enum class Trait : std::uint8_t;

/// Empty for an op that nothing is known of.
class TraitSet {
 public:
  [[nodiscard]] bool has(Trait trait) const { return bits_[static_cast<std::size_t>(trait)]; }
  void set(Trait trait, bool on = true) { bits_.set(static_cast<std::size_t>(trait), on); }

 private:
  std::bitset<128> bits_;
};

}  // namespace proglint
