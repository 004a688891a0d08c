#pragma once

#include <rapidjson/error/error.h>

#include <cstddef>
#include <string_view>

#include "load/load_error.h"

namespace proglint {

LoadError truncatedJson(std::string_view text);
/// `offset` is that of the first byte that is wrong.
LoadError malformedJson(std::string_view text, std::size_t offset, rapidjson::ParseErrorCode code);

}  // namespace proglint
