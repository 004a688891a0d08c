#include "targets/age.h"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>
#include <unordered_map>

#include "semantics/format_rules.h"
#include "targets/formats.h"
#include "targets/op_support.h"
#include "targets/op_use.h"
#include "targets/signature.h"

namespace proglint {
namespace {

/// Nothing for PIR, a development build or a file with no version.
std::optional<MinorRelease> exporterOf(const Program& program) {
  constexpr std::int64_t kStep = 1000;
  const std::int64_t stamp = program.version.value_or(0);
  if (!program.exporterRelease() || stamp >= kStep * kStep * kStep) return std::nullopt;
  return MinorRelease{static_cast<int>(stamp / kStep / kStep),
                      static_cast<int>(stamp / kStep % kStep)};
}

/// Paddle upgrades the files of earlier releases as it loads them.
bool mayBeFromLaterRelease(const Target& paddle, const Program& program) {
  if (program.isPir()) return program.version >= paddle.profile.number("about", "pir-version");
  const auto exporter = exporterOf(program);
  return !exporter || *exporter > paddle.release;
}

/// What a later release changed about one op type.
struct TypeChanges {
  /// Holds for every op of the type; empty if nothing does.
  std::string reason;
  bool fatal = true;
  /// The target's signature, and those of later releases that differ from it.
  Signature signature;
  std::vector<Signature> laterSignatures;
  /// Later additions that the target passes over, and so computes something else.
  std::vector<OpUse> ignored;
};

class AgeSurvey {
 public:
  AgeSurvey(const Target& paddle, const Program& program)
      : paddle_(paddle),
        newer_(newerReleases(paddle)),
        pir_(formatRules(program).positionalOperands),
        fromLater_(mayBeFromLaterRelease(paddle, program) && !newer_.empty()) {
    if (!fromLater_) return;
    for (const auto& [type, version] : program.opVersions) opVersions_[type] = version;
  }

  [[nodiscard]] TypeChanges changesTo(const Op& op) const {
    TypeChanges changes;
    if (newer_.empty()) return changes;
    if (!hasOp(paddle_, op)) {
      const auto first =
          std::ranges::find_if(newer_, [&](const auto& to) { return hasOp(to, op); });
      if (first != newer_.end()) changes.reason = "came with " + first->label;
    } else if (fromLater_) {
      addOpVersion(op, changes);
      addSignatures(op, changes);
      for (const auto use : paddle_.profile.words("ignores", op.type))
        changes.ignored.emplace_back(use);
    }
    return changes;
  }

 private:
  void addOpVersion(const Op& op, TypeChanges& changes) const {
    const auto stored = opVersions_.find(op.type);
    if (stored == opVersions_.end()) return;
    const int known = paddle_.profile.number("op-version", op.type);
    if (stored->second <= known) return;
    changes.reason = fmt::format("is at version {}, not {}", stored->second, known);
    // An added attribute is ignored. One that replaced others leaves the op without its data.
    const int breaking = newer_.back().profile.number("breaking-version", op.type);
    changes.fatal = known < breaking && breaking <= stored->second;
  }

  void addSignatures(const Op& op, TypeChanges& changes) const {
    const std::string_view fact = pir_ ? "signature" : "attributes";
    const auto own = paddle_.profile.find(fact, op.type);
    // A change is taken to last, so most types are settled by the newest release.
    if (!own || newer_.back().profile.find(fact, op.type) == own) return;
    changes.signature = Signature(*own, pir_);
    for (const Target& later : newer_) {
      const auto line = later.profile.find(fact, op.type);
      if (line && line != own) changes.laterSignatures.emplace_back(*line, pir_);
    }
  }

  const Target& paddle_;
  std::vector<Target> newer_;
  bool pir_;
  bool fromLater_;
  std::unordered_map<std::string_view, std::int64_t> opVersions_;
};

/// An op that fits no release is at fault itself, which is for the schema rules to say.
void addMisfit(const TypeChanges& changes, const Op& op, ObstacleTally& tally) {
  const auto fits = [&](const Signature& later) { return later.misfit(op).empty(); };
  if (std::ranges::none_of(changes.laterSignatures, fits)) return;
  std::string misfit = changes.signature.misfit(op);
  if (!misfit.empty()) tally.add(op, std::move(misfit));
}

}  // namespace

std::optional<Obstacle> fileVersionObstacle(const Target& paddle, const Program& program) {
  if (exporterOf(program) > paddle.release) {
    return Obstacle{.reason = "it was written by Paddle " + program.exporterRelease().value_or(""),
                    .fatal = false};
  }
  if (!program.isPir()) return std::nullopt;
  const int own = paddle.profile.number("about", "pir-version");
  if (program.version <= own) return std::nullopt;
  return Obstacle{.reason = fmt::format("its file version is {}, and this release writes {}",
                                        program.version.value_or(0), own),
                  .fatal = false};
}

Obstacles ageObstacles(const Target& paddle, const Program& program) {
  const AgeSurvey survey(paddle, program);
  const auto types = perOpType(program, [&](const Op& op) { return survey.changesTo(op); });
  ObstacleTally tally;
  for (const Op& op : program.ops) {
    const TypeChanges& changes = types[op.typeIndex];
    if (!changes.reason.empty()) tally.add(op, changes.reason, changes.fatal);
    if (!changes.laterSignatures.empty()) addMisfit(changes, op, tally);
    for (const OpUse& use : changes.ignored) {
      if (use.describes(program, op)) tally.add(op, use.phrase() + ", which this release ignores");
    }
  }
  Obstacles obstacles = std::move(tally).take();
  std::ranges::move(encodingObstacles(paddle, program), std::back_inserter(obstacles));
  if (auto version = fileVersionObstacle(paddle, program)) obstacles.push_back(std::move(*version));
  return obstacles;
}

}  // namespace proglint
