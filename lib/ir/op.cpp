#include "ir/op.h"

#include <algorithm>

namespace proglint {
namespace {

std::span<const VarId> varsOf(const Slot* slot) {
  return slot != nullptr ? slot->vars : std::span<const VarId>();
}

VarId firstOf(std::span<const VarId> vars) { return vars.empty() ? VarId() : vars.front(); }

/// An attribute with no value in place of a missing one, so that every accessor gives nothing.
const Attribute& orBlank(const Attribute* attribute) {
  static constexpr Attribute kBlank;
  return attribute != nullptr ? *attribute : kBlank;
}

}  // namespace

bool Slot::filled() const {
  return std::ranges::any_of(vars, [](VarId var) { return static_cast<bool>(var); });
}

const Slot* findSlot(std::span<const Slot> slots, std::string_view name) {
  const auto found = std::ranges::find(slots, name, &Slot::name);
  return found == slots.end() ? nullptr : &*found;
}

std::span<const VarId> Op::input(std::string_view slot) const {
  return varsOf(findSlot(inputs, slot));
}

std::span<const VarId> Op::output(std::string_view slot) const {
  return varsOf(findSlot(outputs, slot));
}

VarId Op::firstInput(std::string_view slot) const { return firstOf(input(slot)); }

VarId Op::firstOutput(std::string_view slot) const { return firstOf(output(slot)); }

const Attribute* Op::attribute(std::string_view key) const {
  for (std::size_t i = attributes.size(); i-- > 0;) {
    // Many names have one length, and their last letters spare most calls of memcmp.
    const std::string_view stored = attributes[i].name;
    if (stored.size() == key.size() && (key.empty() || stored.back() == key.back()) &&
        stored == key) {
      return &attributes[i];
    }
  }
  return nullptr;
}

std::optional<std::int64_t> Op::integer(std::string_view key) const {
  return orBlank(attribute(key)).integer();
}

std::optional<double> Op::real(std::string_view key) const {
  return orBlank(attribute(key)).real();
}

std::optional<std::string_view> Op::text(std::string_view key) const {
  return orBlank(attribute(key)).text();
}

std::span<const std::int64_t> Op::integers(std::string_view key) const {
  return orBlank(attribute(key)).integers();
}

std::span<const std::string_view> Op::texts(std::string_view key) const {
  return orBlank(attribute(key)).texts();
}

bool Op::flag(std::string_view key, bool fallback) const {
  return integer(key).value_or(fallback ? 1 : 0) != 0;
}

}  // namespace proglint
