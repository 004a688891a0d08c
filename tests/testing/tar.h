#pragma once

#include <fmt/format.h>

#include <cstdint>
#include <numeric>
#include <optional>
#include <string>
#include <string_view>

namespace proglint::testing {

/// One member of a ustar archive; members are simply joined. A `type` of '1' or '2' makes a link.
inline std::string tarMember(std::string_view name, std::string_view content, char type = '0',
                             std::optional<std::uint64_t> claimedSize = {}) {
  std::string block(512, '\0');
  const auto put = [&](std::size_t at, std::string_view text) {
    block.replace(at, text.size(), text);
  };
  put(0, name);
  put(100, "0000644");
  put(124, fmt::format("{:011o}", claimedSize.value_or(content.size())));
  put(148, "        ");
  block[156] = type;
  put(157, type == '0' ? "" : "other");
  put(257, "ustar");
  put(263, "00");
  const int sum = std::accumulate(block.begin(), block.end(), 0, [](int total, char c) {
    return total + static_cast<unsigned char>(c);
  });
  put(148, fmt::format("{:06o}", sum));
  return block.append(content).append((512 - content.size() % 512) % 512, '\0');
}

}  // namespace proglint::testing
