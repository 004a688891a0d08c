#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "load/pir/json_tree.h"
#include "load/pir/seen_nodes.h"

namespace proglint {

/// The compressed form of `builtin.parameter`, whose attributes are positional.
inline constexpr std::string_view kParameterTag = "p";

/// Why Paddle's reader refuses a part of a PIR file. Each answer is a message, or empty.
class PirRefusals {
 public:
  PirRefusals(const JsonNode& root, std::size_t fileBytes);

  /// Of all that lies outside the ops.
  [[nodiscard]] std::string ofDocument(const JsonNode& root) const;
  /// Of an op and its regions, less the ops in those.
  std::string ofOp(const JsonNode& op, std::string_view type);

 private:
  [[nodiscard]] std::string field(const JsonNode& node, std::string_view key, char form) const;
  std::string ofAttributes(const JsonNode& list, std::string_view key);
  bool areSound(const JsonNode& attributes);
  [[nodiscard]] std::string ofBlock(const JsonNode& block) const;
  [[nodiscard]] std::string ofRegions(const JsonNode& regions) const;
  std::string ofResult(const JsonNode& result);
  std::string ofParameter(const JsonNode& op);
  std::string ofPlainOp(const JsonNode& op, const JsonNode& tag);

  bool isNewer_;
  SeenNodes<bool> soundTypes_;
  SeenNodes<bool> soundValues_;
  SeenNodes<bool> soundLists_;
};

}  // namespace proglint
