#pragma once

#include <cstdio>
#include <filesystem>
#include <string_view>
#include <system_error>

namespace proglint {

/// A new file beside its target, which takes the target's place only on `commit`. Until then the
/// target is untouched, and the destructor leaves nothing behind. Every step throws UsageError.
class StagedFile {
 public:
  /// A link is followed. The file gets the permissions, group and, where allowed, the owner of
  /// `like`, or else of the file that it replaces, and is never more open than that.
  explicit StagedFile(const std::filesystem::path& target, const std::filesystem::path& like = {});
  StagedFile(const StagedFile&) = delete;
  StagedFile& operator=(const StagedFile&) = delete;
  ~StagedFile();

  /// Appends.
  void write(std::string_view bytes);
  /// Flushes to the disk, and renames.
  void commit();

 private:
  [[noreturn]] void fail(int error) const;

  std::filesystem::path target_;
  std::filesystem::path resolved_;
  std::filesystem::path staging_;
  std::FILE* file_ = nullptr;
  /// A device or a pipe cannot be replaced, so it is written directly.
  bool direct_ = false;
  bool committed_ = false;
};

/// All three steps.
void writeFileAtomically(const std::filesystem::path& target, std::string_view bytes);

/// Creates one folder, no more open to others than the folder `like`, which may be empty.
std::error_code createFolder(const std::filesystem::path& folder,
                             const std::filesystem::path& like);

/// Brings the renames in a folder to the disk, so that a power cut cannot reorder them with later
/// ones.
void flushFolder(const std::filesystem::path& folder);

}  // namespace proglint
