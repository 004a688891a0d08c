#include "support/atomic_write.h"

#include <fmt/format.h>

#include <cerrno>
#include <random>
#include <utility>

#include "support/files.h"
#include "support/usage_error.h"

#ifdef _WIN32
#include <direct.h>
#include <io.h>
#else
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>
#endif

namespace proglint {
namespace {

namespace fs = std::filesystem;

#ifdef _WIN32

std::FILE* openDirectly(const fs::path& path) { return _wfopen(path.c_str(), L"wb"); }
std::FILE* createLike(const fs::path& path, const fs::path&) {
  return _wfopen(path.c_str(), L"wbx");
}
bool reachesDisk(std::FILE* file) { return _commit(_fileno(file)) == 0; }

#else

std::FILE* openDirectly(const fs::path& path) { return std::fopen(path.c_str(), "wb"); }

void copyAccess(int file, const struct stat& from) {
  mode_t mode = from.st_mode & 0777U;
  if (fchown(file, from.st_uid, from.st_gid) != 0 &&
      fchown(file, static_cast<uid_t>(-1), from.st_gid) != 0) {
    // What the one group was allowed, another must not gain.
    mode &= 0707U | ((mode & 07U) << 3U);
  }
  fchmod(file, mode);
}

std::FILE* createLike(const fs::path& path, const fs::path& like) {
  struct stat from {};
  const bool hasModel = stat(like.c_str(), &from) == 0 && S_ISREG(from.st_mode);
  const int file = open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC,
                        hasModel ? from.st_mode & 0600U : 0666U);
  if (file < 0) return nullptr;
  if (hasModel) copyAccess(file, from);
  return fdopen(file, "wb");
}

bool reachesDisk(std::FILE* file) { return fsync(fileno(file)) == 0; }

#endif

}  // namespace

StagedFile::StagedFile(const fs::path& target, const fs::path& like)
    : target_(target), resolved_(target) {
  std::error_code absent;
  const auto existing = fs::status(target, absent);
  if (fs::is_directory(existing)) fail(EISDIR);
  direct_ = fs::is_other(existing);
  if (fs::is_regular_file(existing)) resolved_ = fs::canonical(target, absent);
  staging_ = direct_ ? target
                     : resolved_.parent_path() /
                           fmt::format(".proglint-{:08x}.tmp", std::random_device()());
  file_ = direct_ ? openDirectly(target) : createLike(staging_, like.empty() ? target : like);
  if (file_ == nullptr) fail(errno);
}

StagedFile::~StagedFile() {
  if (file_ != nullptr) std::fclose(file_);
  std::error_code ignored;
  if (!committed_ && !direct_) std::filesystem::remove(staging_, ignored);
}

void StagedFile::write(std::string_view bytes) {
  if (bytes.empty()) return;
  if (std::fwrite(bytes.data(), 1, bytes.size(), file_) != bytes.size()) fail(errno);
}

void StagedFile::commit() {
  if (std::fflush(file_) != 0 || (!direct_ && !reachesDisk(file_))) fail(errno);
  if (std::fclose(std::exchange(file_, nullptr)) != 0) fail(errno);
  std::error_code error;
  if (!direct_) std::filesystem::rename(staging_, resolved_, error);
  if (error) fail(error.default_error_condition().value());
  committed_ = true;
}

void StagedFile::fail(int error) const {
  throw UsageError(fmt::format("cannot write {}: {}", fromPath(target_),
                               std::generic_category().message(error)));
}

void writeFileAtomically(const std::filesystem::path& target, std::string_view bytes) {
  StagedFile file(target);
  file.write(bytes);
  file.commit();
}

std::error_code createFolder(const fs::path& folder, [[maybe_unused]] const fs::path& like) {
#ifdef _WIN32
  const int result = _wmkdir(folder.c_str());
#else
  struct stat from {};
  const bool hasModel = stat(like.c_str(), &from) == 0;
  const int result = mkdir(folder.c_str(), hasModel ? (from.st_mode & 0777U) | 0700U : 0777U);
#endif
  return {result == 0 ? 0 : errno, std::generic_category()};
}

void flushFolder([[maybe_unused]] const fs::path& folder) {
#ifndef _WIN32
  const int opened = open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (opened < 0) return;
  fsync(opened);
  close(opened);
#endif
}

}  // namespace proglint
