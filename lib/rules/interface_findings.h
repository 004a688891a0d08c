#pragma once

#include "compare/interface_changes.h"
#include "rules/context.h"

namespace proglint {

/// Completes a finding of interface-changed, which both `check` and `diff` give. `program` is the
/// newer one.
void describeInterfaceChange(Finding finding, const Program& program,
                             const InterfaceChange& change);

/// The same as a finding of its own.
Diagnostic diagnoseInterfaceChange(const Program& program, const InterfaceChange& change);

/// For a program that only the old side has.
Diagnostic diagnoseRemovedProgram();

}  // namespace proglint
