#include "edit/export/export.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "edit/export/sidecar_transfer.h"
#include "edit/export/text_comments.h"
#include "load/archive/archive.h"
#include "support/files.h"
#include "support/usage_error.h"

namespace proglint {
namespace {

namespace fs = std::filesystem;

void keepComments(const SourceProgram& source, const Destination& to, ExportPlan& plan) {
  if (source.text.empty() || plan.program.bytes == source.text) return;
  const TextComments comments(source.text);
  const bool staysText = to.format == Format::Pbtxt;
  if (staysText) plan.program.bytes.insert(0, comments.header);
  if (comments.firstInnerLine == 0 && (staysText || comments.header.empty())) return;
  const std::size_t line = staysText || comments.header.empty() ? comments.firstInnerLine : 1;
  if (to.isInPlace) {
    throw UsageError(
        fmt::format("{} would lose its comments, from line {} on; write the result elsewhere "
                    "with -o, or remove them first",
                    fromPath(to.program), line));
  }
  plan.beside.notes.push_back(
      fmt::format("the comments from line {} on are only in the input", line));
}

/// What a link leads to may be shared, as the files of a download cache are, so it is not written.
void noteReplacedLinks(const Destination& to, ExportPlan& plan) {
  const auto isLink = [&](const PlannedFile& file) {
    std::error_code absent;
    return fs::is_symlink(folderOf(to.program) / file.name, absent);
  };
  if (isLink(plan.program) || std::ranges::any_of(plan.beside.files.written, isLink)) {
    plan.beside.notes.emplace_back(
        "links were replaced by files, and the files that they pointed to are unchanged");
  }
}

/// A member of an archive is as private as the archive.
void readFromArchive(const Archive& archive, ExportPlan& plan) {
  const auto adjust = [&](PlannedFile& file) {
    file.archive = &archive;
    if (archive.find(file.origin) != nullptr) file.origin = archive.path();
  };
  adjust(plan.program);
  std::ranges::for_each(plan.beside.files.written, adjust);
  std::ranges::for_each(plan.beside.files.above, adjust);
}

}  // namespace

ExportPlan planExport(const SourceProgram& source, const fs::path& input, const Destination& to,
                      const WeightsTransfer& weights, FixedProgram& fixed) {
  // GCC 12 destroys a nested initialiser twice if a later member throws.
  auto beside = weights.plan(fixed.parameters);
  ExportPlan plan{{to.program.filename(), input, std::move(fixed.bytes)}, std::move(beside)};
  keepComments(source, to, plan);
  SidecarTransfer{input,         weights.source(),    to, weights.combinedTarget(),
                  fixed.changes, source.archive.get()}
      .plan(plan.beside.files, plan.beside.notes);
  if (source.archive) readFromArchive(*source.archive, plan);
  if (!to.program.empty() && (!to.isInPlace || plan.program.bytes != source.bytes())) {
    noteReplacedLinks(to, plan);
  }
  return plan;
}

}  // namespace proglint
