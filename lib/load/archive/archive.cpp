#include "load/archive/archive.h"

#include <archive.h>
#include <archive_entry.h>
#include <fmt/format.h>

#include <algorithm>
#include <clocale>
#include <memory>
#ifdef __APPLE__
#include <xlocale.h>
#endif

#include "load/file_kind.h"
#include "load/program_names.h"
#include "support/contains.h"
#include "support/files.h"
#include "support/text.h"

namespace proglint {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kArchiveBlockBytes = std::size_t{1} << 16U;

LoadError unsafeMember(std::string_view name, std::string_view what) {
  return corruptProgram("unsafe-archive", fmt::format("the archive's member {} {}", name, what),
                        "pack the model's folder again, with relative paths and with files in "
                        "place of links (`tar -h`)");
}

void checkArchiveLimit(std::uintmax_t count, std::size_t most, std::string_view what) {
  if (count <= most) return;
  throw LoadError(LoadError::Cause::Limit,
                  fmt::format("the archive holds more than {} {}", most, what),
                  "unpack it, and check the folder");
}

/// A member's path in normal form. Zip tools of Windows may write `\` between folders.
fs::path memberPath(std::string name) {
  const std::string written = name;
  std::ranges::replace(name, '\\', '/');
  if (name.starts_with('/') || (name.size() > 1 && name[1] == ':') ||
      contains(split(name, '/'), ".."))
    throw unsafeMember(written, "leads out of the archive");
  return toPath(name).lexically_normal();
}

bool isFromMacOs(const fs::path& member) {
  return fromPath(member.filename()).starts_with("._") || contains(member, "__MACOSX");
}

}  // namespace

#ifndef _WIN32
/// libarchive gives names in the thread's locale, and none that the locale cannot spell.
class Utf8Locale {
 public:
  Utf8Locale() : own_(newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr)), before_(uselocale(own_)) {}
  Utf8Locale(const Utf8Locale&) = delete;
  Utf8Locale& operator=(const Utf8Locale&) = delete;
  ~Utf8Locale() {
    uselocale(before_);
    if (own_ != nullptr) freelocale(own_);
  }

 private:
  locale_t own_;
  locale_t before_;
};
#endif

class Archive::Reader {
 public:
  Reader(Archive& into, const fs::path& file) : into_(into) {
    archive_read_support_filter_gzip(handle_.get());
    archive_read_support_format_tar(handle_.get());
    archive_read_support_format_zip(handle_.get());
#ifdef _WIN32
    const int opened =
        archive_read_open_filename_w(handle_.get(), file.c_str(), kArchiveBlockBytes);
#else
    const int opened = archive_read_open_filename(handle_.get(), file.c_str(), kArchiveBlockBytes);
#endif
    if (opened < ARCHIVE_WARN) throw damage("");
  }

  void readAll() {
    archive_entry* entry = nullptr;
    for (std::size_t count = 1;; ++count) {
      const int status = archive_read_next_header(handle_.get(), &entry);
      if (status == ARCHIVE_EOF) return;
      // An unknown pax keyword is a warning.
      if (status != ARCHIVE_OK && status != ARCHIVE_WARN) throw damage("");
      checkArchiveLimit(count, kMaxArchiveMembers, "members");
      readMember(entry);
    }
  }

 private:
  [[nodiscard]] LoadError damage(std::string_view member) const {
    const char* said = archive_error_string(handle_.get());
    std::string cause = said != nullptr ? said : "it cannot be read";
    cause.erase(cause.find_last_not_of(" \n") + 1);
    const bool cut = hasSubstring(cause, "runcated");
    const std::string place = member.empty() ? "" : fmt::format(" in {}", member);
    if (cut)
      return corruptProgram("truncated", "the archive is truncated" + place,
                            "download or copy it again");
    return corruptProgram(
        "malformed", fmt::format("the archive cannot be read{}: {}", place, cause),
        "download it again, or pack the folder as a .tar, .tar.gz or .zip with no password");
  }

  void spend(std::uintmax_t bytes) {
    checkArchiveLimit(bytes, kMaxArchiveBytes, "bytes");
    checkArchiveLimit(into_.bytes_ += bytes, kMaxArchiveBytes, "bytes");
  }

  void readMember(archive_entry* entry) {
    const char* name = archive_entry_pathname_utf8(entry);
    if (name == nullptr) name = archive_entry_pathname(entry);
    if (name == nullptr) throw damage("");
    const fs::path member = memberPath(name);
    if (archive_entry_filetype(entry) == AE_IFLNK || archive_entry_hardlink(entry) != nullptr)
      throw unsafeMember(name, "is a link");
    const auto promised =
        static_cast<std::uintmax_t>(std::max<la_int64_t>(archive_entry_size(entry), 0));
    spend(promised);
    spend(member.native().size());
    if (archive_entry_filetype(entry) != AE_IFREG || !member.has_filename() || member == "." ||
        isFromMacOs(member))
      return;
    // As when it is unpacked, the last of one name counts.
    std::string& bytes = into_.members_[fromPath(into_.path_ / member)];
    bytes.clear();
    bytes.reserve(promised);
    for (std::uintmax_t spent = promised;;) {
      const la_ssize_t count = archive_read_data(handle_.get(), block_.data(), block_.size());
      if (count < 0) throw damage(fromPath(member));
      if (count == 0) return;
      bytes.append(block_, 0, static_cast<std::size_t>(count));
      // A zip that was written as a stream promises no size.
      if (bytes.size() <= spent) continue;
      spend(bytes.size() - spent);
      spent = bytes.size();
    }
  }

  Archive& into_;
#ifndef _WIN32
  Utf8Locale locale_;
#endif
  std::unique_ptr<archive, int (*)(archive*)> handle_{archive_read_new(), archive_read_free};
  std::string block_ = std::string(kArchiveBlockBytes, '\0');
};

Archive::Archive(const fs::path& file) : path_(file.lexically_normal()) {
  try {
    Reader(*this, file).readAll();
  } catch (const LoadError& error) {
    failure_ = error;
  }
}

const std::string* Archive::find(const fs::path& member) const {
  const auto found = members_.find(fromPath(member.lexically_normal()));
  return found == members_.end() ? nullptr : &found->second;
}

bool isNamedAsArchive(const fs::path& file) {
  return isOneOf(fromPath(file.extension()), {".tar", ".tgz", ".zip"}) ||
         fromPath(file).ends_with(".tar.gz");
}

std::optional<fs::path> archiveAround(const fs::path& path) {
  std::error_code error;
  fs::path file = path;
  fs::file_status status = fs::status(file, error);
  while (!fs::exists(status) && file.has_relative_path()) {
    file = file.parent_path();
    status = fs::status(file, error);
  }
  if (!fs::is_regular_file(status) || hasProgramName(file)) return std::nullopt;
  const std::string head = readFile(file, kIdentifyingBytes);
  if (identifyFile(head) != FileKind::Archive) return std::nullopt;
  constexpr std::size_t kTarMagicAt = 257;
  const bool isTar = head.size() > kTarMagicAt && head.compare(kTarMagicAt, 5, "ustar") == 0;
  // A gzipped file of another name is more likely one file than a tar.
  const bool isRead =
      isTar || head.starts_with("PK") || (head.starts_with("\x1F\x8B") && isNamedAsArchive(file));
  return isRead ? std::optional(file) : std::nullopt;
}

}  // namespace proglint
