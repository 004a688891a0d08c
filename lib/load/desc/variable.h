#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "ir/program.h"
#include "load/desc/seen_messages.h"

namespace proglint {

/// A `TensorDesc` message, which weights files hold too.
struct TensorDescription {
  /// The element type's number; -1 if the field is missing.
  std::int64_t typeCode = -1;
  std::vector<std::int64_t> dims;

  /// Reads over the present content, keeping the storage. Throws WireError.
  void decode(std::string_view message);
};

/// Decodes `VarDesc` messages. Throws WireError.
class VariableDecoder {
 public:
  VariableDecoder(Arena& arena, std::size_t fileBytes) : arena_(arena), seen_(fileBytes / 2048) {}

  /// Sets `defect` if Paddle would refuse the message; it completes "variable `x` ...".
  Variable decode(std::string_view message, std::string& defect);

 private:
  Type decodeType(std::string_view message, std::string& defect);
  void decodeTensor(std::string_view message, Type& type, std::string& defect);
  void decodeLodTensor(std::string_view message, Type& type, std::string& defect);

  Arena& arena_;
  SeenMessages<Type> seen_;
  TensorDescription tensor_;
};

}  // namespace proglint
