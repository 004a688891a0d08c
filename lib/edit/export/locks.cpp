#include "edit/export/locks.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "edit/export/writer.h"
#include "support/atomic_write.h"
#include "support/files.h"
#include "support/usage_error.h"
#include "support/work_folder.h"

namespace proglint {
namespace {

namespace fs = std::filesystem;
using Use = FolderLock::Use;

std::function<void()> waitingNotice(const fs::path& folder, const Tell& tell) {
  return [=] { tell(fmt::format("waiting for another run that uses {}", fromPath(folder))); };
}

/// The programs of the work folders in `folder`. Another run may be removing folders meanwhile.
std::set<fs::path> programsBeingWritten(const fs::path& folder, bool atAnyDepth) {
  std::set<fs::path> programs;
  for (std::vector<fs::path> waiting{folder}; !waiting.empty();) {
    std::error_code unread;
    fs::directory_iterator entry(waiting.back(), unread);
    waiting.pop_back();
    for (; !unread && entry != fs::directory_iterator(); entry.increment(unread)) {
      std::error_code gone;
      if (const auto program = programOfWorkFolder(entry->path())) {
        programs.insert(*program);
      } else if (atAnyDepth && entry->is_directory(gone) && !entry->is_symlink(gone)) {
        waiting.push_back(entry->path());
      }
    }
  }
  return programs;
}

/// The caller holds the folder for writing. Models in one folder can share files, so none is left.
bool settleAllIn(const fs::path& folder, const Tell& tell) {
  const std::set<fs::path> programs = programsBeingWritten(folder, false);
  for (const fs::path& program : programs) {
    const bool completed = settleInterruptedWrite(program);
    tell(fmt::format("{} an interrupted write of {}", completed ? "completed" : "undid",
                     fromPath(program.lexically_normal())));
  }
  return !programs.empty();
}

}  // namespace

ExportLocks::NewFolders::~NewFolders() {
  std::error_code notEmpty;
  for (; !paths.empty(); paths.pop_back()) fs::remove(paths.back(), notEmpty);
}

void ExportLocks::NewFolders::create(const fs::path& folder, const fs::path& like) {
  const fs::path wanted = folder.has_filename() ? folder : folder.parent_path();
  std::error_code absent;
  while (!fs::is_directory(wanted, absent)) {
    fs::path next = wanted;
    while (next.has_relative_path() && next.has_parent_path() &&
           !fs::is_directory(next.parent_path(), absent)) {
      next = next.parent_path();
    }
    const std::error_code error = createFolder(next, next == wanted ? like : fs::path());
    if (!error) paths.push_back(next);
    const fs::file_status found = fs::symlink_status(next, absent);
    // Another run may have created this folder or its parent, and even removed it again.
    const bool raced = error == std::errc::file_exists
                           ? fs::is_directory(found) || !fs::exists(found)
                           : next.has_parent_path() && !fs::exists(next.parent_path(), absent);
    if (error && !raced) {
      throw UsageError(
          fmt::format("cannot write in {}: {}", fromPath(next),
                      error == std::errc::file_exists ? "it is not a folder" : error.message()));
    }
  }
}

ExportLocks::ExportLocks(const std::vector<fs::path>& read, const fs::path& written,
                         const Tell& tell) {
  // Every run takes its folders in this order, so no two can wait for each other.
  std::map<fs::path, std::pair<fs::path, Use>> ordered;
  const auto add = [&](const fs::path& folder, Use use) {
    std::error_code unknown;
    ordered[fs::weakly_canonical(fs::absolute(folder, unknown), unknown) / ""] = {folder, use};
  };
  for (const fs::path& folder : read) {
    if (!isSameFile(folder, written)) add(folder, Use::Read);
  }
  if (!written.empty()) add(written, Use::Write);
  for (const auto& [canonical, wanted] : ordered) {
    const auto& [folder, use] = wanted;
    while (true) {
      if (use == Use::Write) created_.create(folder, read.empty() ? fs::path() : read.front());
      locks_.emplace_back(folder, use, waitingNotice(folder, tell));
      if (use == Use::Read || !locks_.back().folderIsAbsent()) break;
      locks_.pop_back();
    }
  }
  if (!written.empty()) settleAllIn(written, tell);
}

bool restoreInterruptedWrites(const fs::path& path, const Tell& tell) {
  const fs::path named = programOfWorkFile(path).value_or(path);
  std::error_code absent;
  const bool isFolder = fs::is_directory(named, absent);
  bool any = false;
  for (const fs::path& program :
       programsBeingWritten(isFolder ? named : folderOf(named), isFolder)) {
    const fs::path folder = folderOf(program);
    const FolderLock lock(folder, Use::Write, waitingNotice(folder, tell));
    any = (!lock.folderIsAbsent() && settleAllIn(folder, tell)) || any;
  }
  return any;
}

}  // namespace proglint
