#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace proglint {

inline constexpr std::size_t kTerminalWidth = 80;

/// Appends `text` with control characters and invalid UTF-8 escaped, so that a name from a model
/// cannot start a line or steer a terminal.
void appendPrintable(std::string& out, std::string_view text);
std::string printable(std::string_view text);

/// Appends `text`, made printable and broken at spaces to fit the terminal, and ends the line.
/// It continues the last line of `out`; further lines start with `indent` spaces.
void appendWrapped(std::string& out, std::string_view text, std::size_t indent);

/// "1 op", "2 ops". Give `plural` where adding an s is wrong.
std::string counted(std::size_t count, std::string_view noun, std::string_view plural = {});

/// "512 B", "256 KiB", "1.5 GiB".
std::string formatBytes(std::int64_t bytes);

/// "`a`, `b` and 3 more", naming at most `shown`.
std::string quotedList(std::span<const std::string_view> names, std::size_t shown = 3);

std::vector<std::string_view> split(std::string_view text, char separator);

std::string_view withoutByteOrderMark(std::string_view text);

}  // namespace proglint
