#include "support/atomic_write.h"

#include <fmt/format.h>

#include <cerrno>
#include <random>
#include <utility>

#include "support/files.h"
#include "support/usage_error.h"

#ifdef _WIN32
#include <io.h>
#else
#include <unistd.h>
#endif

namespace proglint {
namespace {

std::FILE* openForWriting(const std::filesystem::path& path, bool mustBeNew) {
#ifdef _WIN32
  return _wfopen(path.c_str(), mustBeNew ? L"wbx" : L"wb");
#else
  return std::fopen(path.c_str(), mustBeNew ? "wbx" : "wb");
#endif
}

bool reachesDisk(std::FILE* file) {
#ifdef _WIN32
  return _commit(_fileno(file)) == 0;
#else
  return fsync(fileno(file)) == 0;
#endif
}

}  // namespace

StagedFile::StagedFile(const std::filesystem::path& target) : target_(target), resolved_(target) {
  std::error_code absent;
  const auto existing = std::filesystem::status(target, absent);
  if (std::filesystem::is_directory(existing)) fail(EISDIR);
  direct_ = std::filesystem::is_other(existing);
  const bool replaces = std::filesystem::is_regular_file(existing);
  if (replaces) resolved_ = std::filesystem::canonical(target, absent);
  staging_ = direct_ ? target
                     : resolved_.parent_path() /
                           fmt::format(".proglint-{:08x}.tmp", std::random_device()());
  file_ = openForWriting(staging_, !direct_);
  if (file_ == nullptr) fail(errno);
  if (replaces) std::filesystem::permissions(staging_, existing.permissions(), absent);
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

void StagedFile::flushToDisk() {
  if (file_ == nullptr) return;
  if (std::fflush(file_) != 0 || (!direct_ && !reachesDisk(file_))) fail(errno);
  if (std::fclose(std::exchange(file_, nullptr)) != 0) fail(errno);
}

void StagedFile::commit() {
  flushToDisk();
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

}  // namespace proglint
