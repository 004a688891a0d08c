#pragma once

#include <array>
#include <string_view>

namespace proglint {

/// How a ProgramDesc's control-flow op and its gradient op recognise each other.
struct ControlFlowFamily {
  std::string_view forward;
  std::string_view gradient;
  /// An input of both, or empty, and an output of the forward op that the gradient op takes in.
  std::string_view sharedInput;
  std::string_view sharedOutput;
  /// The gradient op's attribute that names its block.
  std::string_view blockAttribute;
};

inline constexpr auto kControlFlowFamilies = std::to_array<ControlFlowFamily>({
    {"while", "while_grad", "X", "Out", "sub_block"},
    {"conditional_block", "conditional_block_grad", "", "Scope", "sub_block"},
    {"pylayer", "pylayer_grad", "", "Scope", "backward_block"},
    {"recurrent", "recurrent_grad", "inputs", "outputs", "sub_block"},
});

}  // namespace proglint
