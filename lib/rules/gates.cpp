#include "rules/gates.h"

#include <algorithm>

#include "rules/registry.h"
#include "semantics/def_use.h"

namespace proglint {
namespace {

constexpr const char* kBrokenStructure = "the program's structure has an error";

const RuleNames kOfBlocks{"bad-block-reference", "bad-region"};
const RuleNames kOfNames{"duplicate-variable", "undeclared-variable"};
/// With bad-interface: a gap in the columns may be all that is left of an output.
const RuleNames kOfStructure{"corrupt-program", "structure"};
const RuleNames kOfDataFlow{"flow", "missing-slot"};

bool isErrorOf(RuleNames rules, const Diagnostic& found) {
  return found.severity == Severity::Error &&
         std::ranges::any_of(
             rules, [&](std::string_view name) { return findRule(found.rule)->goesBy(name); });
}

/// The variable that was meant then stays unwritten.
bool hasMisspeltOutput(RuleContext& context) {
  if (!context.hasErrorFrom({"undeclared-variable"})) return false;
  const auto& uses = context.facts.get<DefUse>();
  return std::ranges::any_of(context.program.variables, [&](const Variable& var) {
    return var.id && !var.declared() && !uses.writers(var.id).empty() &&
           uses.readers(var.id).empty();
  });
}

}  // namespace

bool skipIfFlowIsUnknown(RuleContext& context) {
  context.doubt({"duplicate-variable", "undeclared-variable", "unpaired-gradient-op"},
                kBrokenStructure);
  return context.holdBack(kOfBlocks, kBrokenStructure);
}

bool skipIfWritesAreUnknown(RuleContext& context) {
  context.doubt({"unpaired-gradient-op", hasMisspeltOutput(context) ? "undeclared-variable" : ""},
                kBrokenStructure);
  return context.holdBack(kOfBlocks, kBrokenStructure);
}

std::unordered_set<std::string_view> misdeclaredVariables(const RuleContext& context) {
  std::unordered_set<std::string_view> names;
  for (const Diagnostic* error : context.errorsFrom(kOfNames)) names.insert(error->variable);
  return names;
}

bool skipIfStructureIsBroken(RuleContext& context) {
  return context.holdBack(kOfStructure, kBrokenStructure);
}

const Liveness* livenessOrSkip(RuleContext& context) {
  if (skipIfStructureIsBroken(context) ||
      context.holdBack(kOfDataFlow, "the program's data flow has an error")) {
    return nullptr;
  }
  if (const auto& liveness = context.facts.get<Liveness>(); liveness.known()) return &liveness;
  context.skip("the program is not an inference export, so any variable may be fetched");
  return nullptr;
}

bool structureIsBroken(std::span<const Diagnostic> findings) {
  return std::ranges::any_of(
      findings, [](const Diagnostic& found) { return isErrorOf(kOfStructure, found); });
}

std::string_view ruleThatMisleadsLiveness(std::span<const Diagnostic> findings) {
  for (const Diagnostic& found : findings) {
    if (isErrorOf(kOfStructure, found) || isErrorOf(kOfDataFlow, found)) return found.rule;
  }
  return {};
}

}  // namespace proglint
