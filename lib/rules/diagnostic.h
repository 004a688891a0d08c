#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

namespace proglint {

/// In rising order, so that they compare.
enum class Severity : std::uint8_t { Note, Warning, Error };

std::string_view severityName(Severity severity);
std::optional<Severity> severityNamed(std::string_view name);

/// A block's index and an op's index in it. Either may not apply.
struct Place {
  std::optional<std::uint32_t> block;
  std::optional<std::uint32_t> op;

  auto operator<=>(const Place&) const = default;
};

/// "block 0, op 3", "block 0" or nothing.
std::string formatPlace(const Place& place);

struct SourceLine {
  std::string file;
  std::int64_t line = 0;
};

struct RelatedPlace {
  Place place;
  std::string message;
  /// Empty for the model's own program.
  std::string path;
};

/// For facts with more structure than the other alternatives of Datum; see JsonWriter.
struct JsonText {
  std::string text;
};

using Datum = std::variant<std::monostate, bool, std::int64_t, double, std::string,
                           std::vector<std::int64_t>, std::vector<std::string>, JsonText>;

/// One finding. It owns its text, so it outlives the program. Names in it are as the model has
/// them: whoever prints it escapes them.
struct Diagnostic {
  std::string_view rule;
  Severity severity = Severity::Error;
  /// What is wrong, in one line with no full stop.
  std::string message;
  /// Why it matters here, in whole sentences. May be empty.
  std::string detail;
  /// What to do.
  std::string help;
  Place place;
  /// The file of the place, such as a sidecar; empty for the model's own program.
  std::string path;
  std::string opType;
  /// See layerOf.
  std::string layer;
  /// For a PIR value, its label if it has one.
  std::string variable;
  std::optional<SourceLine> source;
  std::vector<RelatedPlace> related;
  /// The deployment target that it is about, if any.
  std::string target;
  /// Set by markFixable, not by the rule.
  bool fixable = false;
  std::string fingerprint;
  /// The rule's own facts. One named `slot` is part of the fingerprint.
  std::vector<std::pair<std::string_view, Datum>> data;
};

/// A check that could not be made.
struct SkippedRule {
  std::string_view rule;
  std::string reason;
  /// The rules whose errors held it back, if that is why.
  std::vector<std::string_view> causes;
};

/// What the rules found in one model, before any setting is applied.
struct RuleResults {
  std::vector<Diagnostic> diagnostics;
  std::vector<SkippedRule> skipped;
  /// The rules that were given nothing to check against, such as a target.
  std::vector<SkippedRule> idle;
};

}  // namespace proglint
