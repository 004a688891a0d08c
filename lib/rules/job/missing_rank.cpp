#include <fmt/format.h>

#include <algorithm>

#include "rules/mismatch_findings.h"
#include "support/text.h"

namespace proglint::rules::missing_rank {
namespace {

std::string describeAbsence(const Job& given, const job::Absence& absence) {
  using enum job::Absence::Evidence;
  const std::string programs = counted(given.ranks.size(), "program");
  switch (absence.evidence) {
    case Gap:
      return absence.count == 1 ? fmt::format("the job has no program for rank {}", absence.number)
                                : fmt::format("the job has no program for rank {} and {} more",
                                              absence.number, absence.count - 1);
    case Vacant:
      return fmt::format("no main program was read for rank {}, although {} exists", absence.number,
                         given.vacant.front().path);
    case Name:
      return fmt::format("the names of the files say that the job has {} ranks, but it has {}",
                         given.statedSize, programs);
    case Config:
      return fmt::format("the config's groups have rank {}, but the job has {}", absence.number,
                         programs);
    case Startup:
      return fmt::format("the startup program joins {} ranks, but the job has {}", absence.number,
                         programs);
    case Mesh:
      break;
  }
  return fmt::format("the mesh has rank {}, but the job has {}", absence.number, programs);
}

void reportAbsence(JobContext& context, const job::Absence& absence) {
  const Job& given = context.facts.job;
  const bool inStartup = absence.evidence == job::Absence::Evidence::Startup;
  Diagnostic& finding = context
                            .report(static_cast<std::int64_t>(absence.witness), absence.site,
                                    describeAbsence(given, absence))
                            .diagnostic;
  if (inStartup) finding.path = given.ranks[absence.witness].startupPath;
  finding.detail =
      "The other ranks would wait for it. The ranks are not compared while one is missing.";
  finding.help = "dump the program of every rank, and pass them all to proglint";
  if (!inStartup) finding.data = {{"ranks", job::RankList{absence.number}}};
}

void check(JobContext& context) {
  const job::JobFacts& facts = context.facts;
  if (facts.absence) return reportAbsence(context, *facts.absence);
  if (facts.mismatch && facts.mismatch->kind == job::Mismatch::Kind::BeyondJob) {
    const job::Call& call = *facts.mismatch->odd.call;
    const std::int64_t needed =
        std::max<std::int64_t>(call.what.size, std::int64_t{call.what.partner} + 1);
    reportMismatch(context, *facts.mismatch,
                   fmt::format("{} needs {} ranks, but the job has {}", describeCall(call), needed,
                               counted(facts.ranks.size(), "program")))
        .help = "give the program of every rank, or correct the op's nranks, root or peer";
  } else if (facts.ranks.size() == 1 && !facts.mismatch && !facts.channels.empty()) {
    const job::Call& call = facts.ranks.front()->calls.front();
    Diagnostic& finding =
        context
            .report(0, &call.site,
                    fmt::format("{} has no other rank to communicate with", call.site.type))
            .diagnostic;
    finding.severity = Severity::Warning;
    finding.detail = "The job has one program, so nothing was compared.";
    finding.help = "give the program of every rank";
  }
}

}  // namespace

extern const Rule kRule{
    .name = "missing-rank",
    .group = Group::Job,
    .severity = Severity::Error,
    .milder = Severity::Warning,
    .summary = "The job needs a rank whose program is not there.",
    .why =
        "The other ranks wait for it until they time out. It shows as a gap in the numbers of the "
        "files, or as a name such as `rank0_of_8.json`, an `nranks`, a root, a peer, a mesh or a "
        "communicator that needs more ranks than there are files. A job of one program that has "
        "collectives gets a warning.",
    .example = "The programs of ranks 0 and 1 have a `c_allgather` with `nranks` 3.",
    .remedy = "Give the program of every rank, or build the job for as many ranks as it has.",
    .check = idleWithoutJob,
    .checkJob = check,
};

}  // namespace proglint::rules::missing_rank
