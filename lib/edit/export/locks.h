#pragma once

#include <filesystem>
#include <functional>
#include <list>
#include <string_view>
#include <vector>

#include "support/folder_lock.h"

namespace proglint {

/// Receives a line for the user.
using Tell = std::function<void(std::string_view)>;

/// Holds the folders that one run of `fix` reads and writes, from before the first read until
/// after the last write. Throws UsageError.
class ExportLocks {
 public:
  /// `written` may be empty. It is created if need be, no more open than the first of `read`, and
  /// the writes that were interrupted in it are settled.
  ExportLocks(const std::vector<std::filesystem::path>& read, const std::filesystem::path& written,
              const Tell& tell);

 private:
  /// The folders that were created, which go again if nothing was written to them.
  struct NewFolders {
    NewFolders() = default;
    NewFolders(const NewFolders&) = delete;
    NewFolders& operator=(const NewFolders&) = delete;
    ~NewFolders();

    void create(const std::filesystem::path& folder, const std::filesystem::path& like);

    std::vector<std::filesystem::path> paths;
  };

  std::list<FolderLock> locks_;
  /// After the locks, so that it is destroyed while they are held.
  NewFolders created_;
};

/// Completes or undoes the interrupted writes beside a file, or at any depth of a folder. Returns
/// whether there were any. Throws UsageError.
bool restoreInterruptedWrites(const std::filesystem::path& path, const Tell& tell);

}  // namespace proglint
