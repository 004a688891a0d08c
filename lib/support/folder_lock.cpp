#include "support/folder_lock.h"

#include <fmt/format.h>

#include <algorithm>
#include <cerrno>
#include <system_error>
#include <vector>

#include "support/files.h"
#include "support/usage_error.h"

#ifdef _WIN32
#define NOMINMAX
#include <windows.h>
#else
#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>
#endif

namespace proglint {
namespace {

namespace fs = std::filesystem;

struct WrittenFolder {
  const FolderLock* lock = nullptr;
  fs::path path;
};

std::vector<WrittenFolder>& writtenByThisThread() {
  thread_local std::vector<WrittenFolder> folders;
  return folders;
}

}  // namespace

#ifdef _WIN32

// Windows cannot lock a folder, so a named mutex stands for it, and readers too take turns.
int FolderLock::acquire(const fs::path& folder, Use, const std::function<void()>& beforeWaiting) {
  std::error_code absent;
  const fs::path real = fs::canonical(folder, absent);
  if (absent) return ENOENT;
  const std::string name = fmt::format("Global\\proglint-{:x}", fs::hash_value(real));
  HANDLE mutex = CreateMutexA(nullptr, FALSE, name.c_str());
  if (mutex == nullptr) return EACCES;
  handle_ = reinterpret_cast<std::intptr_t>(mutex);
  if (WaitForSingleObject(mutex, 0) == WAIT_TIMEOUT) {
    if (beforeWaiting) beforeWaiting();
    WaitForSingleObject(mutex, INFINITE);
  }
  return fs::exists(real, absent) ? 0 : ENOENT;
}

void FolderLock::release() const {
  if (handle_ == -1) return;
  ReleaseMutex(reinterpret_cast<HANDLE>(handle_));
  CloseHandle(reinterpret_cast<HANDLE>(handle_));
}

#else

int FolderLock::acquire(const fs::path& folder, Use use,
                        const std::function<void()>& beforeWaiting) {
  const int opened = open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (opened < 0) return errno;
  handle_ = opened;
  const int kind = use == Use::Write ? LOCK_EX : LOCK_SH;
  if (flock(opened, kind | LOCK_NB) != 0) {
    if (errno != EWOULDBLOCK) return errno;
    if (beforeWaiting) beforeWaiting();
    while (flock(opened, kind) != 0) {
      if (errno != EINTR) return errno;
    }
  }
  struct stat locked {};
  struct stat present {};
  if (fstat(opened, &locked) != 0 || stat(folder.c_str(), &present) != 0) return errno;
  return locked.st_dev == present.st_dev && locked.st_ino == present.st_ino ? 0 : ENOENT;
}

void FolderLock::release() const {
  if (handle_ != -1) close(static_cast<int>(handle_));
}

#endif

FolderLock::FolderLock(const fs::path& folder, Use use,
                       const std::function<void()>& beforeWaiting) {
  const auto isThis = [&](const WrittenFolder& held) { return isSameFile(held.path, folder); };
  if (std::ranges::any_of(writtenByThisThread(), isThis)) return;
  const int error = acquire(folder, use, beforeWaiting);
  absent_ = error == ENOENT;
  if (use == Use::Read || absent_) return;
  if (error != 0) {
    release();
    throw UsageError(fmt::format("cannot write in {}: it cannot be locked: {}", fromPath(folder),
                                 std::generic_category().message(error)));
  }
  writtenByThisThread().push_back({this, folder});
  writes_ = true;
}

FolderLock::~FolderLock() {
  if (writes_) {
    std::erase_if(writtenByThisThread(), [&](const auto& held) { return held.lock == this; });
  }
  release();
}

}  // namespace proglint
