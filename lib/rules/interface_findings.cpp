#include "rules/interface_findings.h"

namespace proglint {
namespace {

std::string_view effectOnCallers(const InterfaceChange& change) {
  if (!change.breaking) {
    return change.kind == "renamed" ? "Paddle generates both names. Only a caller that hard-codes "
                                      "the old name is affected."
                                    : "Existing callers keep working.";
  }
  if (change.kind == "moved") return "A caller that finds it by position gets the wrong tensor.";
  if (change.kind == "added") return "Existing callers do not feed it.";
  if (change.kind == "removed" || change.kind == "renamed") {
    return "A caller that asks for it by its old name fails.";
  }
  return change.side == "input" ? "What existing callers feed may now be refused."
                                : "Existing callers get something other than what they expect.";
}

JsonText portAsJson(const std::optional<PortSignature>& port) {
  JsonText written;
  JsonWriter json(written.text);
  writePortJson(json, port);
  return written;
}

void describeInterfaceChange(Finding finding, const Program& program,
                             const InterfaceChange& change) {
  if (change.after && change.after->op) finding.at(program[change.after->op]);
  finding.about(change.name())
      .severity(change.breaking ? Severity::Error : Severity::Note)
      .detail(std::string(effectOnCallers(change)))
      .help(change.breaking ? "export with the earlier `input_spec` and outputs; if the change is "
                              "meant, update the callers and any saved interface"
                            : "if you keep a saved interface, write it again")
      .data("side", change.side)
      .data("change", change.kind)
      .data("breaking", change.breaking)
      .data("old", Datum(portAsJson(change.before)))
      .data("new", Datum(portAsJson(change.after)));
}

}  // namespace

void reportInterfaceChanges(RuleContext& context, std::span<const InterfaceChange> changes) {
  for (const InterfaceChange& change : changes) {
    describeInterfaceChange(context.report(change.message), context.program, change);
  }
}

void reportSidecarChanges(RuleContext& context, std::span<const SidecarChange> changes) {
  for (const SidecarChange& change : changes) {
    if (!change.breaking) continue;
    context.report(change.message)
        .in(change.path, change.line)
        .detail(change.kind == "labels"
                    ? "The same class id now stands for a different class."
                    : "Existing clients fail, or get something other than what they expect.")
        .help("restore the earlier entries; if the change is meant, update the callers")
        .data("side", "sidecar")
        .data("change", change.kind)
        .data("breaking", true);
  }
}

Diagnostic diagnoseRemovedProgram() {
  return {.rule = "interface-changed",
          .message = "the program was removed",
          .detail = "A caller that loads it fails.",
          .help = "export it again, or update its callers",
          .data = {{"change", std::string("removed")}, {"breaking", true}}};
}

}  // namespace proglint
