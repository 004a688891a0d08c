#include "cli/common_options.h"

#include <utility>

#include "ops/release.h"
#include "report/json_report.h"
#include "report/text_report.h"

namespace proglint {

Option pathsOption(std::vector<std::string>& paths) {
  return {"PATH", "", "Programs, or folders to search; - is standard input", &paths, {}, true};
}

void OutputFlags::addTo(std::vector<Option>& options, std::vector<std::string> formats) {
  options.push_back(
      {"--format", "FORMAT", "Output format (default: text)", &format, std::move(formats)});
  options.push_back({"--color",
                     "WHEN",
                     "When to use colour (default: auto)",
                     &color,
                     {"auto", "always", "never"}});
}

Style OutputFlags::style(const Console& console) const {
  return color == "always" || (color == "auto" && console.wantsColor) ? Style::colored() : Style();
}

int OutputFlags::write(const Batch& batch, Console& console) const {
  const Totals totals = addUp(batch.files, Severity::Error);
  if (batch.hasReport()) {
    isJson() ? writeJsonReport(console.out, batch.files, totals)
             : writeTextReport(console.out, batch.files, style(console));
  }
  return batch.exitCode(totals);
}

void AnalysisFlags::addRelease(std::vector<Option>& options) {
  options.push_back({"--paddle", "RELEASE", "The release whose ops apply (default: by the file)",
                     &release_, releaseNames()});
}

void AnalysisFlags::addEagerDeletion(std::vector<Option>& options) {
  options.insert(
      options.end(),
      {
          {"--keep", "VAR", "Never free this variable of block 0", &options_.keep},
          {"--unpersist", "VAR", "Free this variable although it is persistable",
           &options_.unpersist},
          {"--shard", "", "Free --unpersist variables between broadcasts", &options_.shard},
          {"--partial", "", "The file is only a forward or a backward half", &options_.partial},
      });
}

void AnalysisFlags::addWeights(std::vector<Option>& options) {
  options.insert(options.end(),
                 {
                     {"--weights", "PATH", "Weights file or folder, if not beside the program",
                      &weights_.path},
                     {"--no-weights", "", "Leave the weights unread", &weights_.unread},
                 });
}

ModelOptions AnalysisFlags::get() const {
  AnalysisOptions chosen = options_;
  chosen.release = findRelease(release_);
  return {weights_, chosen};
}

}  // namespace proglint
