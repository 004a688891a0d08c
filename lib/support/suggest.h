#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace proglint {

/// The candidate that `typed` is most likely a misspelling of, if any is close.
std::optional<std::string_view> closestName(std::string_view typed,
                                            std::span<const std::string_view> candidates);

/// "; did you mean `x`?" to end a message with, or nothing.
std::string didYouMean(std::string_view typed, std::span<const std::string_view> candidates);

}  // namespace proglint
