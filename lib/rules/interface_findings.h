#pragma once

#include <span>

#include "compare/interface_changes.h"
#include "compare/sidecar_changes.h"
#include "rules/context.h"

namespace proglint {

// The findings of interface-changed, which both `check` and `diff` give.

/// The context's program is the newer one.
void reportInterfaceChanges(RuleContext& context, std::span<const InterfaceChange> changes);

void reportSidecarChanges(RuleContext& context, std::span<const SidecarChange> changes);

/// For a program that only the old side has.
Diagnostic diagnoseRemovedProgram();

}  // namespace proglint
