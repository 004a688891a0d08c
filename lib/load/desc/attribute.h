#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "ir/attribute.h"
#include "load/desc/seen_messages.h"
#include "support/arena.h"

namespace proglint {

class WireReader;

inline constexpr std::string_view kCallStackAttribute = "op_callstack";

/// Decodes the attributes of a ProgramDesc's ops. Throws WireError.
class AttributeDecoder {
 public:
  AttributeDecoder(Arena& arena, std::size_t fileBytes) : arena_(arena), seen_(fileBytes / 256) {}

  /// A call stack is checked but gets no value. Sets `defect` if Paddle would refuse the message;
  /// it completes "the op ...".
  Attribute decode(std::string_view message, std::string& defect) {
    return seen_.get(message, defect, [&] { return decodeUnseen(message, defect); });
  }

 private:
  Attribute decodeUnseen(std::string_view message, std::string& defect);
  void readValue(WireReader& reader, std::uint32_t tag);
  void readScalar(std::string_view message);
  Attribute::Value takeValue(AttributeType type);

  Arena& arena_;
  SeenMessages<Attribute> seen_;
  std::vector<std::int64_t> integers_;
  std::vector<double> reals_;
  std::vector<std::string_view> texts_;
};

}  // namespace proglint
