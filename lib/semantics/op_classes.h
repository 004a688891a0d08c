#pragma once

#include <span>
#include <string>

#include "ir/op.h"

namespace proglint {

// What an op is for, told from its type and slots. Each holds for both formats.

/// The name without PIR's in-place mark: `sgd` for `pd_op.sgd_`.
std::string_view plainName(const Op& op);

bool isGradientOp(const Op& op);

/// Updates a parameter from a gradient.
bool isOptimizerOp(const Op& op);

/// Talks to other processes: collectives, send and receive, parameter servers.
bool isDistributedOp(const Op& op);

/// Listing an op under `custom-ops` covers its in-place form and its gradient ops too.
bool isListedCustomOp(const Op& op, std::span<const std::string> customOps);

}  // namespace proglint
