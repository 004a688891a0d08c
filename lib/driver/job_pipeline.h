#pragma once

#include <span>
#include <string>

#include "analysis/parallel/traffic.h"
#include "driver/pipeline.h"
#include "report/style.h"

namespace proglint {

/// Which reports on the job are wanted, and how.
struct JobReporting {
  bool text = false;
  bool json = false;
  bool listing = true;
  Style style;
  parallel::Topology topology;
};

/// As examineFiles, and then plays the models against each other as the ranks of one job. Throws
/// UsageError also if their paths do not number them.
Batch examineJob(std::span<const std::string> paths, const ModelOptions& options, Console& console,
                 const Examine& examine, const Judging& judging, const JobReporting& reporting);

}  // namespace proglint
