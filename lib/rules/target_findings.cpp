#include "rules/target_findings.h"

#include <algorithm>

#include "support/json_writer.h"
#include "support/text.h"
#include "targets/formats.h"

namespace proglint {
namespace {

constexpr std::size_t kObstaclesInMessage = 6;

/// "`pool2d` has no attribute `adaptive` (3 ops)"
std::string describeObstacle(const Program& program, const Obstacle& obstacle) {
  if (obstacle.op) {
    return fmt::format("`{}` {} ({})", program[obstacle.op].type, obstacle.reason,
                       counted(obstacle.count, "op"));
  }
  if (!obstacle.variable) return obstacle.reason;
  return fmt::format("`{}` {} ({})", program[obstacle.variable].displayName(), obstacle.reason,
                     counted(obstacle.count, "variable"));
}

JsonText obstaclesAsJson(const Program& program, const Obstacles& obstacles) {
  JsonText out;
  JsonWriter json(out.text);
  json.beginArray();
  for (const Obstacle& obstacle : obstacles) {
    const Place place = obstacle.op ? placeOf(program[obstacle.op]) : Place();
    json.beginObject()
        .fieldOrNull("op_type", obstacle.op ? program[obstacle.op].type : "")
        .fieldOrNull("variable", obstacle.variable ? program[obstacle.variable].displayName() : "")
        .field("count", obstacle.count)
        .field("block", place.block)
        .field("op", place.op)
        .field("reason", obstacle.reason)
        .endObject();
  }
  json.endArray();
  return out;
}

std::vector<std::string_view> opTypesIn(const Program& program, const Obstacles& obstacles) {
  std::vector<std::string_view> types;
  for (const Obstacle& obstacle : obstacles) {
    if (obstacle.op) types.push_back(program[obstacle.op].type);
  }
  std::ranges::sort(types);
  types.erase(std::unique(types.begin(), types.end()), types.end());
  return types;
}

}  // namespace

std::vector<Target> chosenTargets(RuleContext& context) {
  if (context.settings.targets.empty()) context.idle("no --target is given");
  std::vector<Target> targets;
  for (const auto& given : context.settings.targets) {
    const Target& target = *given;
    const auto isSame = [&](const Target& other) {
      return target.isOpList() ? other.label == target.label
                               : other.name == target.name && other.release == target.release &&
                                     other.device == target.device && other.plain == target.plain;
    };
    if (std::ranges::none_of(targets, isSame)) targets.push_back(target);
  }
  return targets;
}

std::vector<Target> readingTargets(RuleContext& context) {
  std::vector<Target> targets = chosenTargets(context);
  std::erase_if(targets, [&](const Target& target) {
    if (readsFormat(target, context.program)) return false;
    context.holdBack({"unsupported-format"}, target.label + " cannot read this format");
    return true;
  });
  return targets;
}

std::vector<Target> readingPaddleTargets(RuleContext& context) {
  std::vector<Target> targets = chosenTargets(context);
  std::erase_if(targets, [&](const Target& target) {
    return !target.isPaddle() || !readsFormat(target, context.program);
  });
  if (targets.empty()) context.idle("no target is a release of Paddle that reads the file");
  return targets;
}

Finding reportObstacles(RuleContext& context, const Target& target, std::string_view lead,
                        const Obstacles& obstacles) {
  const Program& program = context.program;
  std::string message(lead);
  const std::size_t named = std::min(obstacles.size(), kObstaclesInMessage);
  for (std::size_t i = 0; i < named; ++i) {
    message.append(i == 0 ? ": " : "; ").append(describeObstacle(program, obstacles[i]));
  }
  if (named < obstacles.size()) message += fmt::format("; and {} more", obstacles.size() - named);

  Finding finding = context.report(std::move(message));
  finding.target(target.label)
      .severity(anyFatal(obstacles) ? Severity::Error : Severity::Warning)
      .data("ops", std::span<const std::string_view>(opTypesIn(program, obstacles)))
      .data("obstacles", obstaclesAsJson(program, obstacles));
  const Obstacle& first = obstacles.front();
  if (first.op) finding.at(program[first.op]);
  if (first.variable) finding.about(first.variable);
  for (const Obstacle& obstacle : std::span(obstacles).subspan(1)) {
    if (obstacle.op) finding.related(program[obstacle.op], describeObstacle(program, obstacle));
  }
  return finding;
}

Finding reportPitfalls(RuleContext& context, const Target& target, std::string_view lead,
                       const std::vector<Pitfall>& pitfalls) {
  std::vector<std::string> names;
  names.reserve(pitfalls.size());
  for (const Pitfall& pitfall : pitfalls) names.emplace_back(pitfall.name);
  return reportObstacles(context, target, lead, asObstacles(pitfalls))
      .data("pitfalls", Datum(std::move(names)));
}

void adviseRelease(RuleContext& context, const Target& target, Finding finding,
                   std::string_view advice, TargetTest test) {
  const auto other = nearestRelease(target, context.program, context.settings.customOps, test);
  if (!other) {
    finding.help(std::string(advice)).data("accepted_by", Datum());
    return;
  }
  const std::string_view end = other->release > target.release ? "oldest" : "newest";
  finding.data("accepted_by", other->label)
      .help(fmt::format("use {}, the {} release that works; or {}", other->label, end, advice));
}

Target defaultPredictor(const Facts& facts) {
  return parseTarget(fmt::format("paddle@{}", facts.opSet.release().name));
}

std::string fixCommand(const Facts& facts, const Target& target) {
  return fmt::format("`proglint fix {} --target {} -o OUT/`",
                     facts.path.empty() ? "PATH" : facts.path, target.label);
}

}  // namespace proglint
