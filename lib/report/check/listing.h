#pragma once

#include <string>

#include "report/style.h"
#include "semantics/facts.h"

namespace proglint {

/// "model.pb: inference program, written by Paddle 2.4.2, 1 block, 5 ops", as whole lines.
std::string programHeadline(Facts& facts, std::string_view path, const Style& style);

/// A table for each block, of its ops and what each frees.
void appendTextListing(std::string& out, Facts& facts, const Style& style);

/// The same as the members `blocks` and `parameter_gradients` of a file's JSON object.
std::string jsonListing(Facts& facts);

}  // namespace proglint
