#include "edit/export/writer.h"

#include <fmt/format.h>

#include <algorithm>
#include <vector>

#include "edit/export/weights_transfer.h"
#include "load/weights/reader.h"
#include "support/atomic_write.h"
#include "support/files.h"
#include "support/usage_error.h"

namespace proglint {
namespace {

namespace fs = std::filesystem;

void copyRanges(const PlannedFile& planned, StagedFile& file) {
  if (planned.ranges.empty()) return;
  WeightsReader reader(planned.source);
  for (auto [begin, end] : planned.ranges) {
    while (begin < end) {
      const std::string_view piece = reader.piece(begin, end);
      if (piece.empty()) {
        throw UsageError(fmt::format("{} shrank while it was read", fromPath(planned.source)));
      }
      file.write(piece);
      begin += static_cast<std::int64_t>(piece.size());
    }
  }
}

/// Relative to `folder`, which need not exist.
std::vector<fs::path> filesBelow(const fs::path& folder) {
  std::vector<fs::path> names;
  if (!fs::exists(folder)) return names;
  for (const auto& entry : fs::recursive_directory_iterator(folder)) {
    if (!fs::is_directory(entry.symlink_status())) {
      names.push_back(entry.path().lexically_relative(folder));
    }
  }
  return names;
}

/// The work folder holds the new files in `new`, and in `old` those that were moved aside. When
/// all are in there, `new` is renamed to `ready`: before that a kill is undone, after it completed.
class ExportSwap {
 public:
  ExportSwap(const fs::path& program, std::function<void()> beforeStep)
      : folder_(folderOf(program)),
        name_(program.filename()),
        work_(fs::path(program) += ".proglint"),
        beforeStep_(std::move(beforeStep)) {}

  [[nodiscard]] bool wasInterrupted() const {
    std::error_code absent;
    const auto has = [&](const char* part) { return fs::is_directory(work_ / part, absent); };
    return has("new") || has("ready") || has("old");
  }

  void settle() {
    const bool wasReady = fs::exists(work_ / "ready");
    if (!fs::exists(fs::symlink_status(folder_ / name_))) {
      moveAllOut(work_ / (wasReady ? "ready" : "old"));
    } else if (!filesBelow(work_ / "old").empty() &&
               !(wasReady && filesBelow(work_ / "ready").empty())) {
      // Somebody has put a program there since, so we cannot tell which files go with it.
      throw UsageError(
          fmt::format("{} holds files that an interrupted run moved aside; put them "
                      "back or delete that folder",
                      fromPath(work_)));
    }
    discardWork();
  }

  void write(std::string_view bytes, const CompanionFiles& companions) {
    if (fs::exists(work_) && !fs::is_empty(work_)) {
      throw UsageError(fmt::format("{} is in the way", fromPath(work_)));
    }
    try {
      stage(PlannedFile{name_}, bytes);
      for (const PlannedFile& file : companions.written) stage(file, file.bytes);
      if (!companions.written.empty() || !companions.removed.empty()) {
        moveAside(name_);
        for (const PlannedFile& file : companions.written) moveAside(file.name);
        for (const fs::path& name : companions.removed) moveAside(name);
      }
      move(work_ / "new", work_ / "ready");
      moveAllOut(work_ / "ready");
    } catch (...) {
      undo();
      throw;
    }
    discardWork();
  }

 private:
  void step() const {
    if (beforeStep_) beforeStep_();
  }

  void stage(const PlannedFile& planned, std::string_view start) {
    step();
    const fs::path staged = work_ / "new" / planned.name;
    fs::create_directories(staged.parent_path());
    StagedFile file(staged);
    file.write(start);
    copyRanges(planned, file);
    file.commit();
    std::error_code absent;
    const fs::file_status replaced = fs::status(folder_ / planned.name, absent);
    if (fs::is_regular_file(replaced)) fs::permissions(staged, replaced.permissions(), absent);
  }

  void move(const fs::path& from, const fs::path& to) {
    step();
    fs::create_directories(to.parent_path());
    fs::rename(from, to);
    moves_.emplace_back(from, to);
  }

  void moveAside(const fs::path& name) {
    const fs::file_status status = fs::symlink_status(folder_ / name);
    if (fs::is_directory(status)) {
      throw UsageError(fmt::format("cannot write {}: it is a folder", fromPath(folder_ / name)));
    }
    if (fs::exists(status)) move(folder_ / name, work_ / "old" / name);
  }

  /// The program goes last.
  void moveAllOut(const fs::path& part) {
    std::vector<fs::path> names = filesBelow(part);
    std::ranges::partition(names, [&](const fs::path& name) { return name != name_; });
    for (const fs::path& name : names) move(part / name, folder_ / name);
  }

  /// If even this fails, the work folder stays for the next run to settle.
  void undo() {
    std::error_code failed;
    for (; !moves_.empty() && !failed; moves_.pop_back()) {
      fs::rename(moves_.back().second, moves_.back().first, failed);
    }
    if (!failed) fs::remove_all(work_, failed);
  }

  /// `old` goes first: without `ready` beside it, it would be taken for files to put back.
  void discardWork() const {
    step();
    fs::remove_all(work_ / "old");
    step();
    fs::remove_all(work_);
  }

  fs::path folder_;
  fs::path name_;
  fs::path work_;
  std::function<void()> beforeStep_;
  std::vector<std::pair<fs::path, fs::path>> moves_;
};

UsageError cannotWriteExport(const fs::path& program, const fs::filesystem_error& error) {
  return UsageError{fmt::format("cannot write {}: {}", fromPath(program), error.code().message())};
}

}  // namespace

void writeExport(const fs::path& program, std::string_view bytes, const CompanionFiles& companions,
                 const std::function<void()>& beforeStep) {
  try {
    ExportSwap(program, beforeStep).write(bytes, companions);
  } catch (const fs::filesystem_error& error) {
    throw cannotWriteExport(program, error);
  }
}

bool settleInterruptedWrite(const fs::path& program) {
  try {
    ExportSwap swap(program, {});
    if (!swap.wasInterrupted()) return false;
    swap.settle();
    return true;
  } catch (const fs::filesystem_error& error) {
    throw cannotWriteExport(program, error);
  }
}

}  // namespace proglint
