#pragma once

#include <bitset>
#include <cstdint>
#include <string_view>
#include <vector>

#include "ir/op.h"

namespace proglint {

enum class Habit : std::uint8_t {
  /// In PIR's plain predictor its result is the operand's memory under another shape.
  RenamesOperand,
  /// Its oneDNN kernel puts the channels last, and keeps reordered copies of its operands.
  ChoosesLayout,
  /// Its oneDNN kernel gives the layout that it is given.
  KeepsLayout,
  GivesPlainLayout,
  /// A matrix product, which takes in a bias, a scaling and an activation.
  Product,
  /// It takes in an activation.
  Arithmetic,
  Scaling,
  Activation,
};

/// What a kernel allocates for itself: so many times the bytes of an operand.
struct WorkspaceTerm {
  std::int64_t times = 0;
  /// As a ProgramDesc calls it. Empty for the op's first result.
  std::string_view slot;
};

/// How the ops of one type use memory in Paddle's CPU predictor.
struct KernelMemory {
  std::bitset<8> habits;
  std::vector<WorkspaceTerm> workspace;

  [[nodiscard]] bool has(Habit habit) const { return habits[static_cast<std::size_t>(habit)]; }
  [[nodiscard]] bool runsInOneDnn() const {
    return has(Habit::ChoosesLayout) || has(Habit::KeepsLayout) || has(Habit::GivesPlainLayout);
  }
};

/// From ops/exceptions/kernel_memory.txt.
KernelMemory kernelMemoryOf(const Op& op);

}  // namespace proglint
