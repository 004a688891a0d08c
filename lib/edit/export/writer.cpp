#include "edit/export/writer.h"

#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <vector>

#include "load/weights/reader.h"
#include "support/atomic_write.h"
#include "support/files.h"
#include "support/usage_error.h"
#include "support/work_folder.h"

namespace proglint {
namespace {

namespace fs = std::filesystem;

void copyParts(const PlannedFile& planned, StagedFile& file) {
  std::optional<WeightsReader> reader;
  fs::path opened;
  for (auto [source, begin, end] : planned.parts) {
    if (!reader || source != opened) reader.emplace(opened = source, planned.archive);
    while (begin < end) {
      const std::string_view piece = reader->piece(begin, end);
      if (piece.empty()) {
        throw UsageError(fmt::format("{} shrank while it was read", fromPath(source)));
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
        work_(workFolderOf(program)),
        beforeStep_(std::move(beforeStep)) {}

  bool settle() {
    const bool wasReady = fs::exists(work_ / kReadyPart);
    const bool allMoved = filesBelow(work_ / kReadyPart).empty();
    bool completed = allMoved && !fs::exists(work_ / kStagedPart);
    if (!fs::exists(fs::symlink_status(folder_ / name_))) {
      moveAllOut(work_ / (wasReady ? kReadyPart : kAsidePart));
      completed = wasReady;
    } else if (!filesBelow(work_ / kAsidePart).empty() && !(wasReady && allMoved)) {
      // Somebody has put a program there since, so we cannot tell which files go with it.
      throw UsageError(
          fmt::format("{} holds files that an interrupted run moved aside; put them "
                      "back or delete that folder",
                      fromPath(work_)));
    }
    discardWork();
    return completed;
  }

  void write(const PlannedFile& program, const CompanionFiles& companions) {
    if (fs::exists(fs::symlink_status(work_))) {
      throw UsageError(fmt::format("{} already exists, and fix needs that name for its work folder",
                                   fromPath(work_)));
    }
    try {
      stage(program);
      for (const PlannedFile& file : companions.written) stage(file);
      flushFolder(work_ / kStagedPart);
      if (!companions.written.empty() || !companions.removed.empty()) {
        moveAside(name_);
        for (const PlannedFile& file : companions.written) moveAside(file.name);
        for (const fs::path& name : companions.removed) moveAside(name);
        flushFolder(work_ / kAsidePart);
      }
      move(work_ / kStagedPart, work_ / kReadyPart);
      flushFolder(work_);
      moveAllOut(work_ / kReadyPart);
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

  void stage(const PlannedFile& planned) {
    step();
    const fs::path staged = work_ / kStagedPart / planned.name;
    fs::create_directories(staged.parent_path());
    StagedFile file(staged, planned.origin.empty() ? folder_ / planned.name : planned.origin);
    file.write(planned.bytes);
    copyParts(planned, file);
    step();
    file.commit();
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
    if (fs::exists(status)) move(folder_ / name, work_ / kAsidePart / name);
  }

  /// The program goes last.
  void moveAllOut(const fs::path& part) {
    std::vector<fs::path> names = filesBelow(part);
    std::ranges::partition(names, [&](const fs::path& name) { return name != name_; });
    for (const fs::path& name : names) move(part / name, folder_ / name);
    flushFolder(folder_);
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
    fs::remove_all(work_ / kAsidePart);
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

void writeExport(const fs::path& folder, const PlannedFile& program,
                 const CompanionFiles& companions, const std::function<void()>& beforeStep) {
  const fs::path path = folder / program.name;
  try {
    ExportSwap(path, beforeStep).write(program, companions);
    for (const PlannedFile& planned : companions.above) {
      StagedFile file((folder / ".." / planned.name).lexically_normal(), planned.origin);
      file.write(planned.bytes);
      file.commit();
    }
  } catch (const fs::filesystem_error& error) {
    throw cannotWriteExport(path, error);
  }
}

bool settleInterruptedWrite(const fs::path& program, const std::function<void()>& beforeStep) {
  try {
    return ExportSwap(program, beforeStep).settle();
  } catch (const fs::filesystem_error& error) {
    throw cannotWriteExport(program, error);
  }
}

}  // namespace proglint
