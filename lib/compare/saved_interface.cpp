#include "compare/saved_interface.h"

#include <fmt/format.h>

#include <algorithm>
#include <unordered_map>
#include <utility>

#include "load/file_kind.h"
#include "load/load.h"
#include "load/load_error.h"
#include "load/pir/json_tree.h"
#include "load/program_file.h"
#include "support/files.h"
#include "support/usage_error.h"

namespace proglint {
namespace {

using JsonKind = JsonNode::Kind;

UsageError badSavedSummary(std::string_view file, std::string_view cause) {
  return UsageError{fmt::format(
      "cannot read the interface in {}: {}; write it with `proglint summary --format json`", file,
      cause)};
}

std::vector<PortSignature> savedPorts(const JsonNode& list, std::string_view file) {
  if (!list.is(JsonKind::Array)) throw badSavedSummary(file, "it lists no inputs and outputs");
  std::vector<PortSignature> ports;
  for (const JsonNode& entry : list.elements()) {
    const auto dims = entry["shape"].elements();
    PortSignature port{std::string(entry["name"].text()), dataTypeNamed(entry["dtype"].text())};
    // A slip in a hand edit must not turn a check off.
    if (!entry["name"].is(JsonKind::String) ||
        (!entry["dtype"].is(JsonKind::Null) && port.dataType == DataType::Unknown) ||
        (!entry["shape"].is(JsonKind::Null) && !entry["shape"].is(JsonKind::Array)) ||
        !std::ranges::all_of(dims, [](const JsonNode& dim) { return dim.is(JsonKind::Integer); })) {
      throw badSavedSummary(
          file, fmt::format("the entry `{}` has a bad name, dtype or shape", port.name));
    }
    if (entry["lod_level"].isWhole()) port.lodLevel = entry["lod_level"].integer();
    if (entry["shape"].is(JsonKind::Array)) {
      auto& shape = port.shape.emplace();
      for (const JsonNode& dim : dims) shape.push_back(std::max<std::int64_t>(dim.integer(), -1));
    }
    ports.push_back(std::move(port));
  }
  return ports;
}

/// The ways in which another path can end like this one, from the closest. Extensions only break a
/// tie, so that a model may change its format.
std::vector<std::string> pathEndings(std::string_view path) {
  constexpr std::size_t kMostFolders = 32;
  std::filesystem::path normal = toPath(path).lexically_normal();
  const std::string extension = fromPath(normal.extension());
  const std::string stem = '/' + fromPath(normal.replace_extension());
  std::vector<std::string> endings;
  for (std::size_t at = stem.size(); at > 0 && endings.size() < 2 * kMostFolders;) {
    at = stem.rfind('/', at - 1);
    endings.push_back(stem.substr(at));
    endings.push_back(stem.substr(at) + '\0' + extension);
  }
  std::ranges::reverse(endings);
  return endings;
}

ModelSignature signatureOfExport(std::string bytes) {
  const Program program = loadProgram(std::move(bytes));
  Facts facts(program);
  ModelSignature signature = signatureOf(facts);
  for (auto* ports : {&signature.inputs, &signature.outputs}) {
    for (PortSignature& port : *ports) port.op = {};
  }
  return signature;
}

}  // namespace

struct SavedInterface::Content {
  explicit Content(const std::string& file) try {
    std::string bytes = readProgramFile(toPath(file), FileKind::OtherJson);
    const FileKind kind = identifyFile(bytes);
    if (isProgram(kind)) {
      ofExport = signatureOfExport(std::move(bytes));
    } else if (kind == FileKind::OtherJson) {
      readSummary(file, bytes);
    } else {
      throw badSavedSummary(file, fmt::format("it is {}", describe(kind).description));
    }
  } catch (const LoadError& error) {
    throw UsageError(fmt::format("cannot read the interface in {}: {}", file, error.what()));
  }

  void readSummary(std::string_view file, std::string_view text) {
    try {
      entries = parseJsonTree(text, arena, arena)["files"].elements();
    } catch (const LoadError& error) {
      if (error.cause == LoadError::Cause::Limit) throw badSavedSummary(file, error.what());
      throw badSavedSummary(
          file, fmt::format("its JSON is malformed at line {}", error.line.value_or(1)));
    }
    if (entries.empty()) throw badSavedSummary(file, "it describes no program");
    for (const JsonNode& entry : entries) {
      for (std::string& ending : pathEndings(entry["path"].text())) {
        const auto [place, isNew] = byEnding.try_emplace(std::move(ending), &entry);
        if (!isNew) place->second = nullptr;
      }
    }
  }

  [[nodiscard]] const JsonNode* entryFor(std::string_view programPath) const {
    if (entries.size() == 1) return entries.data();
    for (const std::string& ending : pathEndings(programPath)) {
      if (const auto found = byEnding.find(ending); found != byEnding.end()) return found->second;
    }
    return nullptr;
  }

  std::optional<ModelSignature> ofExport;
  Arena arena;
  std::span<const JsonNode> entries;
  /// Null where several entries end so.
  std::unordered_map<std::string, const JsonNode*> byEnding;
};

SavedInterface::SavedInterface(std::string file)
    : path(std::move(file)), content_(std::async(std::launch::deferred, [name = path] {
        return std::make_shared<const Content>(name);
      })) {}

std::optional<ModelSignature> SavedInterface::signatureFor(std::string_view programPath) const {
  const Content& content = *content_.get();
  const JsonNode* entry = content.entryFor(programPath);
  if (entry == nullptr) return content.ofExport;
  return ModelSignature{savedPorts((*entry)["inputs"], path),
                        savedPorts((*entry)["outputs"], path)};
}

}  // namespace proglint
