#include <fmt/format.h>

#include <ostream>

#include "report/ci/reports.h"
#include "rules/registry.h"
#include "support/contains.h"
#include "support/files.h"
#include "support/json_writer.h"
#include "support/text.h"
#include "support/version.h"

namespace proglint {
namespace {

/// GitHub rejects a run with more.
constexpr std::size_t kMostSarifResults = 25'000;
constexpr std::size_t kMostSarifRelated = 100;

std::string sarifUri(std::string_view path) {
  std::string uri;
  const bool absolute = toPath(path).is_absolute();
  if (absolute) uri = path.starts_with('/') ? "file://" : "file:///";
  for (const char c : path) {
    const bool plain = (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') ||
                       contains(std::string_view("/-._~"), c) || (absolute && c == ':');
    uri += plain ? std::string(1, c) : fmt::format("%{:02X}", static_cast<unsigned char>(c));
  }
  return uri;
}

/// `[text](target)` in a message is a link, so a name from a model must not form one.
void writeSarifMessage(JsonWriter& json, std::string_view text) {
  std::string escaped;
  const bool mayLink = hasSubstring(text, "](");
  for (const char c : text) {
    if (mayLink && (c == '[' || c == ']' || c == '\\')) escaped += '\\';
    escaped += c;
  }
  json.key("message").beginObject().field("text", escaped).endObject();
}

void writeSarifRule(JsonWriter& json, const Rule& rule) {
  const auto text = [&](std::string_view key, std::string_view content) {
    json.key(key).beginObject().field("text", content).endObject();
  };
  json.newline().beginObject().field("id", rule.name).field("name", rule.name);
  text("shortDescription", rule.summary);
  text("fullDescription", rule.summary);
  const std::string help =
      fmt::format("{}\n\nExample: {}\n\nWhat to do: {}", rule.why, rule.example, rule.remedy);
  json.key("help").beginObject().field("text", help).field("markdown", help).endObject();
  json.key("defaultConfiguration").beginObject().field("level", severityName(rule.severity));
  json.endObject().key("properties").beginObject().key("tags").beginArray();
  json.value(groupName(rule.group)).endArray().endObject().endObject();
}

void writeSarifPlace(JsonWriter& json, const RepositoryLine& where, const Place& place) {
  const auto& [path, line] = where;
  json.key("physicalLocation").beginObject().key("artifactLocation").beginObject();
  json.field("uri", sarifUri(path)).endObject().key("region").beginObject();
  // GitHub shows no message without a region, not even for a binary file.
  json.field("startLine", line).field("startColumn", 1).field("endLine", line);
  json.field("endColumn", 2).endObject().endObject();
  if (!place.block) return;
  json.key("logicalLocations").beginArray().beginObject();
  json.field("fullyQualifiedName", formatPlace(place)).endObject().endArray();
}

void writeSarifResult(JsonWriter& json, const FileReport& file, const Diagnostic& found) {
  json.newline().beginObject().field("ruleId", found.rule);
  json.field("level", severityName(found.severity));
  writeSarifMessage(json, describeInFull(found));
  writeSarifPlace(json.key("locations").beginArray().beginObject(), inRepository(file, found),
                  found.place);
  json.endObject().endArray().key("relatedLocations").beginArray();
  for (std::size_t i = 0; i < std::min(found.related.size(), kMostSarifRelated); ++i) {
    writeSarifPlace(json.beginObject().field("id", i), inRepository(file, found.related[i].path),
                    found.related[i].place);
    writeSarifMessage(json, printable(found.related[i].message));
    json.endObject();
  }
  json.endArray().key("partialFingerprints").beginObject();
  json.field("primaryLocationLineHash", found.fingerprint).endObject().endObject();
}

void writeSarifInvocation(JsonWriter& json, std::span<const UncheckedPath> unchecked,
                          std::size_t leftOut) {
  json.key("invocations").beginArray().beginObject();
  json.field("executionSuccessful", unchecked.empty());
  if (!unchecked.empty() || leftOut > 0) {
    json.key("toolExecutionNotifications").beginArray();
    for (const UncheckedPath& one : unchecked) {
      writeSarifMessage(json.beginObject().field("level", "error"), printable(one.message));
      writeSarifPlace(json.key("locations").beginArray().beginObject(), {one.inRepository}, {});
      json.endObject().endArray().endObject();
    }
    if (leftOut > 0) {
      writeSarifMessage(json.beginObject().field("level", "warning"),
                        fmt::format("Left out: the {} least severe findings.", leftOut));
      json.endObject();
    }
    json.endArray();
  }
  json.endObject().endArray();
}

}  // namespace

void writeSarifReport(std::ostream& out, const Batch& batch) {
  std::string text;
  JsonWriter json(text);
  json.beginObject().field("$schema", "https://json.schemastore.org/sarif-2.1.0.json");
  json.field("version", "2.1.0").key("runs").beginArray().beginObject();
  json.key("tool").beginObject().key("driver").beginObject().field("name", "proglint");
  json.field("version", toolVersion()).field("semanticVersion", toolVersion());
  json.key("rules").beginArray();
  for (const Rule* rule : allRules()) writeSarifRule(json, *rule);
  json.endArray().endObject().endObject().newline();
  const std::vector<FileFinding> findings = mostSevereFirst(batch.files);
  const std::size_t kept = std::min(findings.size(), kMostSarifResults);
  writeSarifInvocation(json, batch.unchecked, findings.size() - kept);
  json.key("results").beginArray();
  for (const auto& [file, found] : std::span(findings).first(kept)) {
    writeSarifResult(json, *file, *found);
  }
  json.endArray().endObject().endArray().endObject();
  out << text << '\n';
}

}  // namespace proglint
