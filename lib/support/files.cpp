#include "support/files.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <fstream>
#include <system_error>

#include "support/usage_error.h"

namespace proglint {

std::filesystem::path toPath(std::string_view utf8) {
  return std::u8string(utf8.begin(), utf8.end());
}

std::string fromPath(const std::filesystem::path& path) {
  const std::u8string utf8 = path.generic_u8string();
  return {utf8.begin(), utf8.end()};
}

bool isSameFile(const std::filesystem::path& left, const std::filesystem::path& right) {
  std::error_code absent;
  return std::filesystem::equivalent(left, right, absent);
}

std::filesystem::path folderOf(const std::filesystem::path& file) {
  return file.has_parent_path() ? file.parent_path() : ".";
}

std::string readStream(std::istream& stream, std::size_t most, const ReadOn& readOn,
                       std::size_t expected) {
  constexpr std::size_t kSmallestStep = 512;
  std::string bytes;
  // One byte more than expected, so that the first read already meets the end.
  for (std::size_t step = std::max(expected + 1, kSmallestStep); stream && bytes.size() < most;
       step = bytes.size()) {
    const std::size_t start = bytes.size();
    bytes.resize(start + std::min(step, most - start));
    stream.read(&bytes[start], static_cast<std::streamsize>(bytes.size() - start));
    bytes.resize(start + static_cast<std::size_t>(stream.gcount()));
    if (readOn && !readOn(bytes)) break;
  }
  return bytes;
}

std::string readFile(const std::filesystem::path& path, std::size_t most, const ReadOn& readOn) {
  const auto refuse = [&](std::string_view cause) {
    return UsageError(fmt::format("cannot read {}: {}", fromPath(path), cause));
  };
  std::error_code unknownSize;
  const std::uintmax_t size = std::filesystem::file_size(path, unknownSize);
  const bool sized = !unknownSize;
  if (!sized && std::filesystem::is_directory(path, unknownSize)) throw refuse("it is a folder");
  // The file is read in large pieces, so the usual buffer would only take memory.
  std::array<char, 1024> buffer{};
  std::ifstream file;
  file.rdbuf()->pubsetbuf(buffer.data(), buffer.size());
  file.open(path, std::ios::binary);
  if (!file) throw refuse(std::generic_category().message(errno));
  std::string bytes = readStream(file, most, readOn, sized ? size : 0);
  if (file.bad()) throw refuse(std::generic_category().message(errno));
  if (sized && bytes.size() < std::min<std::uintmax_t>(size, most)) {
    throw refuse("it shrank while it was being read");
  }
  return bytes;
}

}  // namespace proglint
