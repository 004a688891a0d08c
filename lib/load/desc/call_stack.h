#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "ir/op.h"

namespace proglint {

struct StackFrame {
  std::string_view file;
  std::int64_t line = 0;
};

/// The Python frames that made the op, outermost first.
std::vector<StackFrame> callStackOf(const Op& op);

/// The innermost frame that is not in Paddle or another installed package.
std::optional<StackFrame> userFrameOf(const Op& op);

}  // namespace proglint
