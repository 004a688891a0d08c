#pragma once

#include <string_view>

namespace proglint {

std::string_view toolVersion();

}  // namespace proglint
