#include <fmt/format.h>

#include <array>
#include <utility>

#include "load/find/sidecars.h"
#include "load/sidecars/sidecar.h"
#include "support/contains.h"

namespace proglint {
namespace {

DataType servingType(std::int64_t code) {
  using enum DataType;
  constexpr std::array kTypes{Int64,   Float32,  Int32, Float64, Int16,
                              Float16, BFloat16, UInt8, Int8,    Bool};
  return code >= 0 && code < std::ssize(kTypes) ? kTypes[static_cast<std::size_t>(code)] : Unknown;
}

/// `TYPE_FP32` is Paddle's `float32`.
DataType tritonType(std::string_view written) {
  std::string name;
  for (const char c : written.substr(written.find('_') + 1))
    name += c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
  if (name.starts_with("fp")) name.replace(0, 2, "float");
  return dataTypeNamed(name == "bf16" ? "bfloat16" : name);
}

ServedPort namedPort(const DocumentNode& entry, const DocumentNode& type) {
  const DocumentNode& name = entry["name"];
  return {.name = {name.text, name.exists() ? name.line : entry.line},
          .alias = entry["alias_name"].exists() ? entry["alias_name"].text : name.text,
          .typeKey = {type.key, type.line}};
}

std::vector<ServedPort> servingPorts(const DocumentNode& list, std::string_view typeKey) {
  std::vector<ServedPort> ports;
  for (const DocumentNode& entry : list.items()) {
    const DocumentNode& type = entry[typeKey];
    constexpr std::int64_t kText = 20;
    ServedPort& port = ports.emplace_back(namedPort(entry, type));
    port.dataType = servingType(type.integer().value_or(-1));
    port.isText = type.integer() == kText;
  }
  return ports;
}

std::vector<ServedPort> tritonPorts(const DocumentNode& list, bool batches) {
  std::vector<ServedPort> ports;
  for (const DocumentNode& entry : list.items()) {
    ServedPort& port = ports.emplace_back(namedPort(entry, entry["data_type"]));
    port.dataType = tritonType(entry["data_type"].text);
    port.isText = entry["data_type"].text == "TYPE_STRING";
    if (!entry["dims"].exists() || entry["reshape"].exists()) continue;
    std::vector<std::int64_t> dims(batches ? 1 : 0, -1);
    for (const DocumentNode& dim : entry["dims"].items())
      dims.push_back(dim.integer().value_or(-1));
    port.dims = std::move(dims);
    port.dimsLine = entry["dims"].line;
  }
  return ports;
}

void requireTypesOfPaddleBackend(Sidecar& sidecar) {
  using enum DataType;
  for (const auto* ports : {&sidecar.inputs, &sidecar.outputs}) {
    for (const ServedPort& port : *ports) {
      if (port.typeKey.line == 0 ||
          contains(std::array{Float32, Float16, Int32, Int64}, port.dataType))
        continue;
      sidecar.flaws.push_back(
          {"unsupported-type", port.typeKey.line,
           fmt::format("`{}` has a data_type that Triton's paddle backend does not pass",
                       port.name.text),
           "The backend passes only TYPE_FP32, TYPE_FP16, TYPE_INT32 and TYPE_INT64.",
           "export the model with one of those types for it"});
    }
  }
}

}  // namespace

void readServerConfig(Sidecar& sidecar) {
  const DocumentNode& root = sidecar.document;
  if (sidecar.file.kind == SidecarFile::Kind::Serving) {
    sidecar.server =
        sidecar.name() == kServingClientConfig ? Server::ServingClient : Server::Serving;
    sidecar.inputs = servingPorts(root["feed_var"], "feed_type");
    sidecar.outputs = servingPorts(root["fetch_var"], "fetch_type");
  } else if (isOneOf(root["backend"].text, {"fastdeploy", "paddle"})) {
    // With another backend, such as Python, the ports are those of the user's own code.
    sidecar.largestBatch = root["max_batch_size"].integer().value_or(0);
    const bool batches = sidecar.largestBatch > 0;
    sidecar.server = root["backend"].text == "paddle" ? Server::PaddleBackend : Server::FastDeploy;
    sidecar.inputs = tritonPorts(root["input"], batches);
    sidecar.outputs = tritonPorts(root["output"], batches);
    if (sidecar.server == Server::PaddleBackend) requireTypesOfPaddleBackend(sidecar);
  }
}

}  // namespace proglint
