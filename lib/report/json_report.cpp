#include "report/json_report.h"

#include <ostream>
#include <utility>

#include "support/version.h"

namespace proglint {
namespace {

constexpr int kSchemaVersion = 1;

struct DatumWriter {
  JsonWriter& json;

  void operator()(std::monostate /*nothing*/) const { json.value(nullptr); }
  void operator()(const JsonText& written) const { json.raw(written.text); }
  template <class T>
  void operator()(const std::vector<T>& values) const {
    json.array(values);
  }
  template <class T>
  void operator()(const T& value) const {
    json.value(value);
  }
};

}  // namespace

void beginJsonDocument(JsonWriter& json) {
  json.beginObject().field("schema_version", kSchemaVersion).field("tool_version", toolVersion());
}

void writeJsonPlace(JsonWriter& json, const Place& place) {
  json.field("block", place.block).field("op", place.op);
}

void writeJsonDiagnostic(JsonWriter& json, const Diagnostic& diagnostic) {
  json.newline().beginObject().field("rule", diagnostic.rule);
  json.field("severity", severityName(diagnostic.severity)).field("message", diagnostic.message);
  json.fieldOrNull("detail", diagnostic.detail).field("help", diagnostic.help);
  writeJsonPlace(json, diagnostic.place);
  json.fieldOrNull("op_type", diagnostic.opType).fieldOrNull("variable", diagnostic.variable);
  json.fieldOrNull("layer", diagnostic.layer);
  if (!diagnostic.path.empty()) json.field("path", diagnostic.path);
  json.key("source");
  if (const auto& source = diagnostic.source) {
    json.beginObject().field("file", source->file).field("line", source->line).endObject();
  } else {
    json.value(nullptr);
  }
  json.key("related").beginArray();
  for (const RelatedPlace& related : diagnostic.related) {
    writeJsonPlace(json.beginObject(), related.place);
    if (!related.path.empty()) json.field("path", related.path);
    json.field("message", related.message).endObject();
  }
  json.endArray().fieldOrNull("target", diagnostic.target).field("fixable", diagnostic.fixable);
  json.field("fingerprint", diagnostic.fingerprint).key("data").beginObject();
  for (const auto& [key, value] : diagnostic.data) std::visit(DatumWriter{json.key(key)}, value);
  json.endObject().endObject();
}

void writeJsonReport(std::ostream& out, const Batch& batch) {
  std::string text;
  JsonWriter json(text);
  beginJsonDocument(json);
  json.key("files").beginArray();
  for (const FileReport& file : batch.files) {
    json.newline().beginObject().field("path", file.path);
    json.fieldOrNull("format", file.format ? formatName(*file.format) : "");
    json.fieldOrNull("kind", file.kind ? programKindName(*file.kind) : "");
    if (file.rank) json.field("rank", file.rank);
    // A listing can be large, so it goes out without another copy.
    if (!file.json.empty()) out << std::exchange(text, {}) << ',' << file.json;
    json.newline().key("diagnostics").beginArray();
    for (const Diagnostic& diagnostic : file.diagnostics) writeJsonDiagnostic(json, diagnostic);
    json.endArray().newline().key("skipped").beginArray();
    for (const SkippedRule& skipped : file.skipped) {
      json.beginObject().field("rule", skipped.rule).field("reason", skipped.reason).endObject();
    }
    json.endArray().endObject();
  }
  json.endArray();
  if (!batch.jobJson.empty()) json.newline().key("job").raw(batch.jobJson);
  if (!batch.unchecked.empty()) {
    json.newline().key("unchecked").beginArray();
    for (const UncheckedPath& one : batch.unchecked)
      json.beginObject().field("path", one.path).field("message", one.message).endObject();
    json.endArray();
  }
  const Totals& totals = batch.totals;
  json.newline().key("summary").beginObject().field("files", totals.files);
  json.field("errors", totals.errors).field("warnings", totals.warnings);
  json.field("notes", totals.notes).field("failed", totals.failed);
  if (totals.suppressed > 0) json.field("suppressed", totals.suppressed);
  if (totals.baselined > 0) json.field("baselined", totals.baselined);
  json.endObject().endObject();
  out << text << '\n';
}

}  // namespace proglint
