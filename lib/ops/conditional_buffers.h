#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string_view>

#include "ops/release.h"

namespace proglint {

/// What one op in a program holds, by slot or attribute name. Bools are integers.
struct OpFacts {
  std::function<bool(std::string_view)> hasInput;
  std::function<bool(std::string_view)> hasOutput;
  std::function<std::optional<std::int64_t>(std::string_view)> integer;
  std::function<std::optional<std::string_view>(std::string_view)> text;
};

/// Whether ops of this type have a no-need-buffer slot that the tables cannot hold.
bool hasConditionalNoNeedBuffer(std::string_view type);

/// Whether this op, given its attributes and outputs, takes only the shape of `slot`.
bool isConditionalNoNeedBuffer(OpSet set, std::string_view type, std::string_view slot,
                               const OpFacts& facts);

}  // namespace proglint
