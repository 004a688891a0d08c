#pragma once

#include <string_view>

namespace proglint {

std::string_view toolVersion();

/// "2.6" for "2.6.2"; any other text as it is.
std::string_view withoutPatchNumber(std::string_view version);

}  // namespace proglint
