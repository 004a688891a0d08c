#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>

namespace proglint {

/// Keeps other runs of proglint from changing a folder's files, or from seeing them half changed.
/// The system holds the lock, so it needs no file and ends with the process, however that ends.
///
/// A thread that holds a folder for writing gets any further lock on it at once. To hold several
/// folders with one for writing, take them in the order of their canonical paths.
class FolderLock {
 public:
  enum class Use : std::uint8_t { Read, Write };

  /// Waits its turn, and calls `beforeWaiting` if it has to. A folder that cannot be locked is
  /// still read, since it cannot be written either; for writing, that throws UsageError unless the
  /// folder is absent.
  explicit FolderLock(const std::filesystem::path& folder, Use use = Use::Read,
                      const std::function<void()>& beforeWaiting = {});
  FolderLock(const FolderLock&) = delete;
  FolderLock& operator=(const FolderLock&) = delete;
  ~FolderLock();

  /// The folder was not there, or was removed during the wait.
  [[nodiscard]] bool folderIsAbsent() const { return absent_; }

 private:
  /// Returns the system's error, or 0.
  int acquire(const std::filesystem::path& folder, Use use,
              const std::function<void()>& beforeWaiting);
  void release() const;

  std::intptr_t handle_ = -1;
  bool writes_ = false;
  bool absent_ = false;
};

}  // namespace proglint
