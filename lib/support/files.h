#pragma once

#include <cstddef>
#include <filesystem>
#include <functional>
#include <iosfwd>
#include <string>
#include <string_view>

namespace proglint {

/// Paths are UTF-8 strings everywhere but at the system's edge.
std::filesystem::path toPath(std::string_view utf8);

/// With `/` between folders on every system.
std::string fromPath(const std::filesystem::path& path);

/// Whether both exist and are one file or folder, by whatever links.
bool isSameFile(const std::filesystem::path& left, const std::filesystem::path& right);

/// The folder of a file; "." for a bare name.
std::filesystem::path folderOf(const std::filesystem::path& file);

/// Given the bytes so far of a pipe or device, says whether more are wanted.
using ReadOn = std::function<bool(std::string_view)>;

/// The first `most` bytes of a file or pipe, or all if it has fewer. Throws UsageError.
std::string readFile(const std::filesystem::path& path, std::size_t most = std::string::npos,
                     const ReadOn& readOn = {});

/// The same for an open stream. `expected` is the likely size, to read it in one piece.
std::string readStream(std::istream& stream, std::size_t most, const ReadOn& readOn = {},
                       std::size_t expected = 0);

}  // namespace proglint
