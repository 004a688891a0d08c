#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace proglint {

/// "1.23 G"
std::string scaledCount(std::optional<std::int64_t> count);

/// "1.23 GFLOPs"
std::string formatFlops(std::int64_t flops);

}  // namespace proglint
