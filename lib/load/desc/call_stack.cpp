#include "load/desc/call_stack.h"

#include <algorithm>
#include <charconv>
#include <string>

#include "load/desc/wire.h"
#include "support/contains.h"

namespace proglint {
namespace {

/// Reads `  File "net.py", line 41, in forward`.
std::optional<StackFrame> parseFrame(std::string_view entry) {
  constexpr std::string_view kBeforeFile = "File \"";
  constexpr std::string_view kBeforeLine = "\", line ";
  entry.remove_prefix(std::min(entry.find_first_not_of(' '), entry.size()));
  if (!entry.starts_with(kBeforeFile)) return std::nullopt;
  entry.remove_prefix(kBeforeFile.size());
  const std::size_t fileEnd = entry.find(kBeforeLine);
  if (fileEnd == std::string_view::npos) return std::nullopt;
  StackFrame frame{entry.substr(0, fileEnd)};
  const std::string_view number = entry.substr(fileEnd + kBeforeLine.size());
  std::from_chars(number.data(), number.data() + number.size(), frame.line);
  return frame;
}

/// Higher for code that the user is more likely to have written; 0 for Paddle and Python itself.
int ownership(const StackFrame& frame) {
  std::string path(frame.file);
  std::ranges::replace(path, '\\', '/');
  const auto has = [&](std::string_view part) { return hasSubstring(path, part); };
  if (has("-packages/paddle/") || has("python/paddle/") || has("/paddle/fluid/") ||
      has("/paddle/base/") || has("/to_static_tmp/") || has("-packages/decorator") ||
      path.starts_with("<") || has("/<decorator-gen")) {
    return 0;
  }
  if (has("-packages/")) return 1;
  return has("/lib/python") ? 0 : 2;
}

}  // namespace

std::vector<StackFrame> callStackOf(const Op& op) {
  constexpr std::uint32_t kStringsField = 8;
  std::vector<StackFrame> frames;
  WireReader reader(op.encodedCallStack);
  while (const std::uint32_t tag = reader.next()) {
    if (tag != bytesTag(kStringsField)) {
      reader.skip();
    } else if (const auto frame = parseFrame(reader.bytes())) {
      frames.push_back(*frame);
    }
  }
  return frames;
}

std::optional<StackFrame> userFrameOf(const Op& op) {
  std::optional<StackFrame> best;
  int bestOwnership = 1;
  for (const StackFrame& frame : callStackOf(op)) {
    if (const int owned = ownership(frame); owned >= bestOwnership) {
      bestOwnership = owned;
      best = frame;
    }
  }
  return best;
}

}  // namespace proglint
