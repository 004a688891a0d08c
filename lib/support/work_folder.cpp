#include "support/work_folder.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <system_error>

#include "support/contains.h"
#include "support/files.h"

namespace proglint {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kWorkExtension = ".proglint";

std::string asShellWord(const std::string& path) {
  const auto isPlain = [](unsigned char c) {
    return std::isalnum(c) != 0 || contains(std::string_view("/._-+:@"), static_cast<char>(c));
  };
  std::string word = path.starts_with('-') ? "./" : "";
  if (std::ranges::all_of(path, isPlain)) return word + path;
  word += '\'';
  for (const char c : path) word += c == '\'' ? std::string("'\\''") : std::string(1, c);
  return word + '\'';
}

}  // namespace

fs::path workFolderOf(fs::path program) { return program += kWorkExtension; }

std::optional<fs::path> programOfWorkFolder(const fs::path& folder) {
  std::error_code unread;
  if (folder.extension() != kWorkExtension ||
      !fs::is_directory(fs::symlink_status(folder, unread))) {
    return std::nullopt;
  }
  for (const auto& entry : fs::directory_iterator(folder, unread)) {
    if (!isOneOf(fromPath(entry.path().filename()), {kStagedPart, kReadyPart, kAsidePart})) {
      return std::nullopt;
    }
  }
  return fs::path(folder).replace_extension();
}

std::optional<fs::path> programOfWorkFile(const fs::path& path) {
  if (!hasSubstring(fromPath(path), kWorkExtension)) return std::nullopt;
  for (fs::path part = path; part.has_relative_path(); part = part.parent_path()) {
    if (auto program = programOfWorkFolder(part)) return program;
  }
  return std::nullopt;
}

std::optional<std::string> describeInterruptedWrite(const fs::path& program) {
  std::error_code absent;
  if (fs::exists(fs::symlink_status(program, absent)) ||
      !programOfWorkFolder(workFolderOf(program))) {
    return std::nullopt;
  }
  const std::string name = fromPath(program);
  return fmt::format(
      "{} is missing, because a write of it was interrupted; to complete or undo that write, run "
      "`proglint fix {} --restore`",
      name, asShellWord(name));
}

}  // namespace proglint
