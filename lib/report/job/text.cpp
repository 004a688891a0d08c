#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "report/job/report.h"
#include "report/parallel/report.h"
#include "rules/job_context.h"
#include "support/text.h"

namespace proglint::job {
namespace {

std::string describeSource(const Group& group) {
  using enum Group::Source;
  if (group.source == Config) return "from the config";
  if (group.source == Startup) return "from the startup programs";
  if (group.source == Mesh) return "from the mesh";
  if (group.source == World) return "the whole job";
  if (group.partSize > 0) return fmt::format("inferred; in groups of {}", group.partSize);
  if (group.certain) return "inferred";
  return group.isPair ? "inferred; the real pairs may differ"
                      : "inferred; the real groups may differ";
}

std::string describeRoute(const Step& step) {
  const auto name = [](std::int64_t rank) { return rank == kNoRank ? "?" : std::to_string(rank); };
  const Call& call = *step.call;
  std::string route;
  if (call.what.isMessage()) route = fmt::format(", {} to {}", name(step.from), name(step.to));
  if (!call.what.isMessage() && call.what.partner >= 0)
    route = fmt::format(", root {}", call.what.partner);
  if (call.guard != nullptr) route += fmt::format(", under {}", call.guard->site.type);
  return route;
}

void appendSteps(std::string& out, std::span<const Step> steps) {
  for (const Step& step : steps) {
    const Call& call = *step.call;
    std::string line = fmt::format("  {:>4}  {:>10}  ", &step - steps.data(),
                                   step.bytes ? formatBytes(*step.bytes) : "?");
    const std::string tensor =
        call.dataType == DataType::Unknown ? "" : ", " + describeTensor(call);
    appendWrapped(line, describeCall(call) + tensor + describeRoute(step), line.size() + 2);
    out += line;
  }
}

void appendGroup(std::string& out, const GroupSchedule& schedule, bool listing,
                 const Style& style) {
  const Group& group = *schedule.group;
  std::string heading;
  appendWrapped(heading,
                fmt::format("ring {}: {} ({})", group.ring, describeRanks(group.ranks),
                            describeSource(group)),
                2);
  heading.pop_back();
  out += '\n' + style.paint(style.bold, heading) + "\n  ";
  const auto unsized =
      std::ranges::count_if(schedule.steps, [](auto& step) { return !step.bytes; });
  std::string line = counted(schedule.steps.size(), "call") + " per step, ";
  line += schedule.bytes ? "on " + formatBytes(*schedule.bytes)
                         : fmt::format("{} of unknown size", unsized);
  if (schedule.traffic) line += "; " + parallel::describeTraffic(*schedule.traffic);
  appendWrapped(out, line, 2);
  if (listing) appendSteps(out, schedule.steps);
}

std::string describeMemory(const std::optional<RankMemory>& memory) {
  if (!memory) return "unknown";
  return fmt::format("{}{}: {} of parameters, {} at the peak", memory->exact ? "" : "at least ",
                     formatBytes(memory->parameterBytes + memory->peakBytes),
                     formatBytes(memory->parameterBytes), formatBytes(memory->peakBytes));
}

void appendMemory(std::string& out, const JobFacts& facts, const Style& style) {
  out += '\n' + style.paint(style.bold, "memory") + '\n';
  std::map<std::string, RankList> alike;
  std::vector<std::string> order;
  for (std::size_t i = 0; i < facts.ranks.size(); ++i) {
    const auto [entry, isNew] = alike.try_emplace(describeMemory(facts.ranks[i]->memory));
    if (isNew) order.push_back(entry->first);
    entry->second.push_back(facts.job.ranks[i].number);
  }
  for (const std::string& memory : order) {
    appendWrapped(out += "  ", fmt::format("{:12} {}", describeRanks(alike[memory]), memory), 4);
  }
}

}  // namespace

std::string jobText(const JobFacts& facts, std::span<const GroupSchedule> schedules, bool listing,
                    const Style& style) {
  std::string headline = "job of " + counted(facts.ranks.size(), "rank");
  if (!facts.absence) headline += ", " + counted(schedules.size(), "group");
  std::string out = style.paint(style.bold, headline) + '\n';
  for (const GroupSchedule& schedule : schedules) appendGroup(out, schedule, listing, style);
  appendMemory(out, facts, style);
  return out;
}

}  // namespace proglint::job
