#include "semantics/operands.h"

#include <cctype>

namespace proglint {
namespace {

bool isSnakeCaseOf(std::string_view snake, std::string_view camel) {
  for (const unsigned char letter : camel) {
    if (snake.starts_with('_')) snake.remove_prefix(1);
    if (!snake.starts_with(static_cast<char>(std::tolower(letter)))) return false;
    snake.remove_prefix(1);
  }
  return snake.empty();
}

}  // namespace

const Slot* findSlotInEitherFormat(std::span<const Slot> slots, std::string_view name) {
  for (const Slot& slot : slots) {
    if (slot.name == name || isSnakeCaseOf(slot.name, name)) return &slot;
  }
  return nullptr;
}

VarId operand(const Op& op, std::string_view name) {
  const Slot* slot = findSlotInEitherFormat(op.inputs, name);
  return slot == nullptr || slot->vars.empty() ? VarId() : slot->vars.front();
}

}  // namespace proglint
