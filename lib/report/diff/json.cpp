#include <cmath>

#include "report/diff/diff.h"
#include "report/json_report.h"
#include "rules/context.h"

namespace proglint {
namespace {

class DiffJsonWriter {
 public:
  DiffJsonWriter(JsonWriter& json, const ProgramDiff& diff) : json_(json), diff_(diff) {}

  void write() {
    side("old", diff_.before, diff_.oldFigures);
    side("new", diff_.after, diff_.newFigures);
    list("interface", diff_.ports, [&](const InterfaceChange& one) { port(one); });
    list("sidecars", diff_.sidecars, [&](const SidecarChange& one) {
      json_.field("path", one.path)
          .field("line", one.line > 0 ? std::optional(one.line) : std::nullopt);
      json_.field("change", one.kind).field("breaking", one.breaking).field("message", one.message);
    });
    list("parameters", diff_.parameters.all, [&](const ParameterChange& one) { parameter(one); });
    const OpChanges& ops = diff_.ops;
    json_.newline().key("ops").beginObject();
    list("removed", ops.removed, [&](OpId one) { op(diff_.before[one]); });
    list("added", ops.added, [&](OpId one) { op(diff_.after[one]); });
    list("rewired", ops.rewirings, [&](const Rewiring& one) {
      pair(one.ops).field("slot", one.slot);
      variables(one.before, one.after);
    });
    list("relocated", ops.relocated, [&](OpPair one) { pair(one); });
    json_.endObject();
    list("attributes", ops.attributes, [&](const AttributeChange& one) {
      pair(one.ops).field("name", one.name);
      attribute("old_value", one.before);
      attribute("new_value", one.after);
    });
    list("frees", ops.frees, [&](const MovedFree& one) {
      pair(one.ops);
      variables(one.before, one.after);
    });
    json_.newline().key("not_compared").beginArray();
    if (diff_.parameters.valuesUnread) json_.value("values");
    if (diff_.acrossFormats) json_.value("constants").value("wiring").value("frees");
    json_.endArray();
  }

 private:
  template <class Range, class WriteMembers>
  void list(std::string_view key, const Range& all, WriteMembers writeMembers) {
    json_.newline().key(key).beginArray();
    for (const auto& one : all) {
      json_.newline().beginObject();
      writeMembers(one);
      json_.endObject();
    }
    json_.endArray();
  }

  void side(std::string_view key, const Program& program, const ProgramFigures& figures) {
    json_.newline().key(key).beginObject().field("format", formatName(program.format));
    json_.field("exporter", program.exporterRelease()).field("version", program.version);
    json_.field("file_bytes", program.fileBytes).field("op_count", program.ops.size());
    json_.field("parameter_bytes", figures.parameterBytes).field("peak_bytes", figures.peakBytes);
    json_.endObject();
  }

  void port(const InterfaceChange& change) {
    json_.field("side", change.side).field("change", change.kind).field("name", change.name());
    json_.field("breaking", change.breaking).field("message", change.message);
    writePortJson(json_.key("old"), change.before);
    writePortJson(json_.key("new"), change.after);
  }

  void parameterSide(std::string_view key, bool present, std::string_view name, const Type& type) {
    if (!present) {
      json_.field(key, nullptr);
      return;
    }
    json_.key(key).beginObject().field("name", name).field("dtype", dataTypeName(type.dataType));
    json_.key("shape").array(type.dims).endObject();
  }

  void parameter(const ParameterChange& change) {
    json_.field("change", change.kind);
    json_.field("name", change.kind == "removed" ? change.oldName : change.newName);
    parameterSide("old", change.kind != "added", change.oldName, change.oldType);
    parameterSide("new", change.kind != "removed", change.newName, change.newType);
    if (change.kind != "values") return;
    json_.field("values", change.values.values).field("changed", change.values.changed);
    json_.field("largest_difference", change.values.largest);
  }

  void op(const Op& one) {
    writeJsonPlace(json_, placeOf(one));
    json_.field("type", one.type);
  }

  void opOrNull(std::string_view key, const Program& program, OpId id) {
    if (!id) {
      json_.field(key, nullptr);
      return;
    }
    json_.key(key).beginObject();
    op(program[id]);
    json_.endObject();
  }

  JsonWriter& pair(OpPair ops) {
    opOrNull("old", diff_.before, ops.before);
    opOrNull("new", diff_.after, ops.after);
    return json_;
  }

  void variables(VarId before, VarId after) {
    json_.fieldOrNull("old_variable", before ? diff_.before[before].displayName() : "");
    json_.fieldOrNull("new_variable", after ? diff_.after[after].displayName() : "");
  }

  void attribute(std::string_view key, const Attribute* one) {
    json_.key(key);
    if (one == nullptr) {
      json_.value(nullptr);
      return;
    }
    const bool isList = !one->real() && !one->text();
    const bool isFlag = one->type == AttributeType::Bool || one->type == AttributeType::Bools;
    if (isList) json_.beginArray();
    for (const std::int64_t value : one->integers())
      isFlag ? json_.value(value != 0) : json_.value(value);
    for (const double value : one->reals()) {
      std::isfinite(value) ? json_.value(value) : json_.value(fmt::format("{}", value));
    }
    for (const std::string_view value : one->texts()) json_.value(value);
    if (isList) json_.endArray();
  }

  JsonWriter& json_;
  const ProgramDiff& diff_;
};

std::string_view statusOfPair(const DiffNames& names, const ProgramDiff* diff) {
  if (diff != nullptr) return diff->isEmpty() ? "unchanged" : "changed";
  if (names.before.empty()) return "added";
  return names.after.empty() ? "removed" : "unreadable";
}

}  // namespace

std::string diffJson(const DiffNames& names, const ProgramDiff* diff) {
  std::string text;
  JsonWriter json(text);
  json.fieldOrNull("old_path", names.before).fieldOrNull("new_path", names.after);
  json.field("status", statusOfPair(names, diff));
  if (diff != nullptr) DiffJsonWriter(json, *diff).write();
  return text;
}

}  // namespace proglint
