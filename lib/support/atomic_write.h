#pragma once

#include <cstdio>
#include <filesystem>
#include <string_view>

namespace proglint {

/// A new file beside its target, which takes the target's place only on `commit`. Until then the
/// target is untouched, and the destructor leaves nothing behind. Every step throws UsageError.
class StagedFile {
 public:
  /// A link is followed, and the permissions of an existing file are kept.
  explicit StagedFile(const std::filesystem::path& target);
  StagedFile(const StagedFile&) = delete;
  StagedFile& operator=(const StagedFile&) = delete;
  ~StagedFile();

  /// Appends.
  void write(std::string_view bytes);
  /// Ends the writing.
  void flushToDisk();
  /// Flushes if that has not been done, and renames.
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

}  // namespace proglint
