#pragma once

#include <deque>
#include <string>
#include <vector>

#include "analysis/job/job_facts.h"
#include "rules/rule.h"

namespace proglint {

/// The `check` of a rule about jobs: one program gives it nothing to go by.
void idleWithoutJob(RuleContext& context);

struct JobFinding {
  /// A position in Job::ranks: the program that it is reported in.
  std::size_t rank = 0;
  Diagnostic diagnostic;
  /// The ranks whose own findings on gradients may merely follow from it.
  job::RankList explains;
};

/// What a rule about a job reads and where it reports.
class JobContext {
 public:
  explicit JobContext(const job::JobFacts& known) : facts(known) {}

  /// Starts a finding of the running rule, in that rank's program and at `site` if it is not null.
  JobFinding& report(std::int64_t rank, const job::Site* site, std::string message);
  /// Adds a line such as "ranks 0, 2: c_allreduce_sum of `x`, float32[3], in /Head/ (net.py:7)".
  void addSide(Diagnostic& finding, const job::RankList& ranks, const job::Site* site,
               const std::string& what) const;
  void addSide(Diagnostic& finding, const job::Side& side) const;
  /// Whether an earlier rule has found the first cause, of which this one would find consequences.
  [[nodiscard]] bool hasError() const;

  /// Runs every rule of the group.
  std::deque<JobFinding> run() &&;

  const job::JobFacts& facts;

 private:
  const Rule* running_ = nullptr;
  std::deque<JobFinding> findings_;
};

/// "rank 1", "ranks 0, 2-5".
std::string describeRanks(job::RankList ranks);
/// "the gradient of `w`", "`x`"; empty if it passes nothing.
std::string describeCargo(const job::Call& call);
/// "float32[3]"; "?" for what is not known.
std::string describeTensor(const job::Call& call);
/// "c_allreduce_sum of the gradient of `w`"
std::string describeCall(const job::Call& call);
/// "one" after "rank 1", and "many" after "ranks 0, 2".
std::string_view verbFor(const job::RankList& ranks, std::string_view one, std::string_view many);

}  // namespace proglint
