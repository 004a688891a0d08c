#pragma once

#include <string>

#include "ir/op.h"

namespace proglint {

/// One name for an op type in both formats: `add` for `elementwise_add` and for `pd_op.add`.
std::string formatFreeName(const Op& op);

/// Whether only a ProgramDesc's op goes by the attribute, where PIR's works it out.
bool isImpliedInPir(std::string_view attribute);

}  // namespace proglint
