#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "semantics/facts.h"
#include "support/json_writer.h"

namespace proglint {

/// An input or output as its caller sees it.
struct PortSignature {
  std::string name;
  DataType dataType = DataType::Unknown;
  /// Nothing if the file does not say. Every dynamic dimension is -1.
  std::optional<std::vector<std::int64_t>> shape;
  /// Nothing in PIR, which does not record it.
  std::optional<std::int64_t> lodLevel;
  /// Its feed or fetch op; none if it has none, or was read from a file.
  OpId op;

  /// "float32[-1, 3]"
  [[nodiscard]] std::string typeText() const;
};

/// The declared inputs and outputs of a model, in order. It outlives the program.
struct ModelSignature {
  std::vector<PortSignature> inputs;
  std::vector<PortSignature> outputs;
};

ModelSignature signatureOf(Facts& facts);

/// Null for nothing.
void writePortJson(JsonWriter& json, const std::optional<PortSignature>& port);

/// The members `inputs` and `outputs`.
void writeSignatureJson(JsonWriter& json, const ModelSignature& signature);

}  // namespace proglint
