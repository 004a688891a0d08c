#pragma once

#include <optional>
#include <string_view>

#include "rules/diagnostic.h"

namespace proglint {

class JobContext;
class RuleContext;

/// Rules run in this order, so that one can stay silent about what an earlier one has explained.
enum class Group : std::uint8_t {
  File,
  Structure,
  Schema,
  Flow,
  Unused,
  Roles,
  Parallel,
  Weights,
  Export,
  Sidecar,
  Memory,
  Policy,
  Target,
  Job,
};

std::string_view groupName(Group group);

/// A rule with its documentation. lib/rules/<group>/<name>.cpp defines one, as
/// `proglint::rules::<name>::kRule`; the build lists it from there.
struct Rule {
  std::string_view name;
  Group group = Group::File;
  Severity severity = Severity::Error;
  /// Given to the forms that Paddle tolerates, if there are any.
  std::optional<Severity> milder;
  /// What it finds: one sentence.
  std::string_view summary;
  /// The next three are a paragraph each, in Markdown.
  std::string_view why;
  std::string_view example;
  std::string_view remedy;
  /// Null for what only the loader, the judge or one command can find.
  void (*check)(RuleContext&) = nullptr;
  /// For a rule about the ranks of a job, which runs once all of them are read.
  void (*checkJob)(JobContext&) = nullptr;

  /// Whether `selector` is its name or that of its group.
  [[nodiscard]] bool goesBy(std::string_view selector) const {
    return selector == name || selector == groupName(group);
  }
};

}  // namespace proglint
