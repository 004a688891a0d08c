#include "report/fix/report.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>
#include <span>

#include "report/json_report.h"
#include "support/text.h"

namespace proglint {
namespace {

/// Of each kind; the JSON has all.
constexpr std::size_t kChangesShown = 8;

std::string headingOfChanges(FixKind kind, std::size_t count) {
  switch (kind) {
    case FixKind::Outputs:
      return "set " + counted(count, "output");
    case FixKind::Shape:
      return "fixed the shape of " + counted(count, "input");
    case FixKind::Folded:
      return "folded " + counted(count, "computed size");
    case FixKind::Branch:
      return "removed " + counted(count, "branch", "branches") + " with a known condition";
    case FixKind::Target:
      return "made " + counted(count, "change") + " for the target";
    case FixKind::CallStacks:
      return "removed the call stacks of " + counted(count, "op");
    case FixKind::UnusedInput:
      return "removed " + counted(count, "unused input of an op", "unused inputs of ops");
    case FixKind::DeadOp:
      return "removed " + counted(count, "dead op");
    case FixKind::UnusedFeed:
      return "removed " + counted(count, "unused feed");
    case FixKind::UnusedParameter:
      return "removed " + counted(count, "unused parameter");
    case FixKind::UnusedVariable:
      return "removed " + counted(count, "unused variable");
    case FixKind::InferenceMode:
      return "set inference mode on " + counted(count, "op");
    case FixKind::FusedGradient:
      return "fused " + counted(count, "gradient");
    case FixKind::Rename:
      break;
  }
  return "renamed " + counted(count, "variable");
}

std::string lineOfChange(const Change& change) {
  if (change.kind == FixKind::Rename) {
    return fmt::format("`{}` to `{}`", change.variable, change.newName);
  }
  if (change.kind == FixKind::FusedGradient)
    return fmt::format("`{}` into `{}`", change.variable, change.newName);
  if (change.opType.empty()) {
    return change.variable.empty() ? change.detail
                                   : fmt::format("`{}` {}", change.variable, change.detail);
  }
  std::string line = change.opType;
  if (change.place.block) line.insert(0, formatPlace(change.place) + ": ");
  if (!change.detail.empty()) return fmt::format("{} {}", line, change.detail);
  if (!change.slot.empty()) return fmt::format("{}, {} = `{}`", line, change.slot, change.variable);
  return change.variable.empty() ? line : fmt::format("{} -> `{}`", line, change.variable);
}

void appendIndented(std::string& out, std::size_t indent, std::string_view text) {
  out.append(indent, ' ');
  appendWrapped(out, text, indent + 2);
}

void appendChangesOfOneKind(std::string& out, std::span<const Change> changes) {
  const FixKind kind = changes.front().kind;
  std::size_t count = 0;
  for (const Change& change : changes) count += change.count;
  appendIndented(out, 2, headingOfChanges(kind, count));
  if (kind == FixKind::CallStacks) return;
  if (kind >= FixKind::UnusedFeed && kind <= FixKind::UnusedVariable) {
    std::vector<std::string_view> names;
    for (const Change& change : changes) names.emplace_back(change.variable);
    return appendIndented(out, 4, quotedList(names, kChangesShown));
  }
  const std::size_t shown = changes.size() > kChangesShown + 1 ? kChangesShown : changes.size();
  for (const Change& change : changes.first(shown)) appendIndented(out, 4, lineOfChange(change));
  if (shown < changes.size()) out += fmt::format("    and {} more\n", changes.size() - shown);
}

/// Every op, under its type and reason.
void appendRefusals(std::string& out, std::span<const Refusal> refusals) {
  std::map<std::pair<std::string_view, std::string_view>, std::vector<const Refusal*>> groups;
  for (const Refusal& one : refusals) groups[{one.opType, one.reason}].push_back(&one);
  for (const auto& [cause, ops] : groups) {
    appendIndented(out, 2, fmt::format("`{}` {}", cause.first, cause.second));
    for (const Refusal* op : ops) {
      appendIndented(out, 4,
                     formatPlace(op->place) + (op->layer.empty() ? "" : " in ") + op->layer);
    }
  }
}

std::int64_t bytesSavedBy(const FixOutcome& outcome) {
  if (outcome.program.after == 0) return 0;
  return outcome.program.before - outcome.program.after + outcome.weights.before -
         outcome.weights.after;
}

void appendSizeChange(std::string& out, std::string_view what, SizeChange size) {
  if (size.before == 0) return;
  out += fmt::format("  {}  {}", what, formatBytes(size.before));
  out += size.before == size.after ? "\n" : fmt::format(" -> {}\n", formatBytes(size.after));
}

std::string savingOf(const FixOutcome& outcome) {
  const std::int64_t saved = bytesSavedBy(outcome);
  if (saved <= 0) return saved == 0 ? "same size" : formatBytes(-saved) + " larger";
  const auto share = 100 * static_cast<double>(saved) /
                     static_cast<double>(outcome.program.before + outcome.weights.before);
  return fmt::format("{} saved ({:.1f}%)", formatBytes(saved), share);
}

std::string closingLineOf(const FixOutcome& outcome) {
  using Status = FixOutcome::Status;
  if (outcome.status == Status::Refused) return "nothing written: the result has an error";
  if (outcome.status == Status::Unchanged) return "nothing written";
  if (outcome.status == Status::DryRun) return savingOf(outcome) + "; dry run, nothing written";
  const std::vector<std::string>& others = outcome.filesWritten;
  std::string line = fmt::format("{}; wrote {}", savingOf(outcome),
                                 outcome.output == "-" ? "standard output" : outcome.output);
  if (others.size() == 1) return line + " and " + others.front();
  return others.empty() ? line : fmt::format("{} and {} files beside it", line, others.size());
}

void writeJsonSize(JsonWriter& json, std::string_view name, SizeChange size) {
  json.key(name).beginObject().field("before", size.before).field("after", size.after).endObject();
}

}  // namespace

std::string fixText(const FixOutcome& outcome, const Style& style) {
  std::string out = style.paint(style.bold, printable(outcome.input)) + '\n';
  appendRefusals(out, outcome.refusals);
  if (outcome.status == FixOutcome::Status::Refused && outcome.program.after == 0) {
    return out + "\nnothing written: the program cannot be converted\n";
  }
  for (auto first = outcome.changes.begin(); first != outcome.changes.end();) {
    const auto end = std::find_if(first, outcome.changes.end(),
                                  [&](const Change& other) { return other.kind != first->kind; });
    appendChangesOfOneKind(out, {first, end});
    first = end;
  }
  if (outcome.converted) out += fmt::format("  converted to {}\n", formatName(outcome.format));
  if (outcome.changes.empty() && !outcome.converted) out += "  nothing to fix\n";
  for (const std::string& note : outcome.notes) appendIndented(out, 2, "note: " + note);
  out += '\n';
  appendSizeChange(out, "program", outcome.program);
  appendSizeChange(out, "weights", outcome.weights);
  out += '\n';
  appendWrapped(out, closingLineOf(outcome), 2);
  return out;
}

std::string fixJson(const FixOutcome& outcome) {
  constexpr std::array kStatusNames{"written", "dry-run", "unchanged", "refused"};
  std::string out;
  JsonWriter json(out);
  json.field("status", kStatusNames[static_cast<std::size_t>(outcome.status)]);
  json.fieldOrNull("output", outcome.output).field("output_format", formatName(outcome.format));
  json.newline().key("changes").beginArray();
  for (const Change& change : outcome.changes) {
    json.newline().beginObject().field("fix", fixName(change.kind));
    writeJsonPlace(json, change.place);
    json.fieldOrNull("op_type", change.opType).fieldOrNull("variable", change.variable);
    json.fieldOrNull("slot", change.slot).fieldOrNull("new_name", change.newName);
    json.fieldOrNull("detail", change.detail).field("count", change.count).endObject();
  }
  json.endArray().newline().key("refusals").beginArray();
  for (const Refusal& refusal : outcome.refusals) {
    writeJsonPlace(json.newline().beginObject(), refusal.place);
    json.field("op_type", refusal.opType).fieldOrNull("layer", refusal.layer);
    json.field("reason", refusal.reason).endObject();
  }
  json.endArray().newline().key("notes").array(outcome.notes).newline();
  writeJsonSize(json, "program_bytes", outcome.program);
  writeJsonSize(json, "weights_bytes", outcome.weights);
  json.field("bytes_saved", bytesSavedBy(outcome)).newline();
  json.key("files_written").array(outcome.filesWritten);
  json.key("files_removed").array(outcome.filesRemoved);
  return out;
}

}  // namespace proglint
