#pragma once

#include <string>
#include <string_view>

namespace proglint::testing {

/// What is wrong with `document` under the schema at that path of the repository; empty if nothing.
std::string schemaViolations(const std::string& document, std::string_view schemaFile);

}  // namespace proglint::testing
