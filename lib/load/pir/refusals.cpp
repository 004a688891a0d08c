#include "load/pir/refusals.h"

#include <fmt/format.h>

#include <algorithm>

#include "load/pir/tagged_values.h"

namespace proglint {
namespace {

constexpr std::int64_t kNewestKnownVersion = 4;

std::string unlessList(const JsonNode& node, std::string_view key) {
  if (isWalkable(node)) return {};
  return node.exists() ? fmt::format("\"{}\" is not a list", key)
                       : fmt::format("\"{}\" is missing", key);
}

bool hasNumber(const JsonNode& value) {
  const JsonNode& number = value["%"];
  return number.is(JsonNode::Kind::Integer) || number.is(JsonNode::Kind::Real);
}

bool startsWithThreeFlags(const JsonNode& list, std::size_t size) {
  const auto isFlag = [](const JsonNode& n) { return n.isWhole() || n.is(JsonNode::Kind::Real); };
  return list.elements().size() == size && std::ranges::all_of(list.elements().first(3), isFlag);
}

/// A custom op is reported as an unknown one, however its dialect is spelt.
bool hasDialectNumber(std::string_view tag) {
  return (tag.size() > 1 && tag[1] == '.' && tag[0] >= '0' && tag[0] <= '4') ||
         tag.starts_with("custom_op.");
}

}  // namespace

PirRefusals::PirRefusals(const JsonNode& root, std::size_t fileBytes)
    : isNewer_(root["base_code"]["version"].integer() > kNewestKnownVersion),
      soundTypes_(fileBytes),
      soundValues_(fileBytes),
      soundLists_(fileBytes) {}

std::string PirRefusals::field(const JsonNode& node, std::string_view key, char form) const {
  const JsonNode& value = node[key];
  if (!value.exists()) return fmt::format("\"{}\" is missing", key);
  const std::string why = misfitOf(value, form, isNewer_);
  return why.empty() ? why : fmt::format("\"{}\" {}", key, why);
}

std::string PirRefusals::ofAttributes(const JsonNode& list, std::string_view key) {
  for (const JsonNode& entry : list.elements()) {
    if (!entry["N"].is(JsonNode::Kind::String)) return "an attribute has no name";
    const JsonNode& value = entry["AT"];
    const auto misfit = [&] { return misfitOf(value, 'a', isNewer_); };
    if (!value.exists() || soundValues_.get(value, [&] { return misfit().empty(); })) continue;
    return fmt::format("attribute `{}` {}", entry["N"].text(), misfit());
  }
  return unlessList(list, key);
}

std::string PirRefusals::ofBlock(const JsonNode& block) const {
  std::string why = field(block, "#", 's');
  if (why.empty()) why = unlessList(block["args"], "args");
  if (why.empty()) why = unlessList(block["ops"], "ops");
  if (why.empty() && block["kwargs"].exists()) why = unlessList(block["kwargs"], "kwargs");
  if (!why.empty()) return "a block's " + why;
  for (const std::string_view key : {"args", "kwargs"}) {
    for (const JsonNode& argument : block[key].elements()) {
      why = field(argument, "#", 'n');
      if (why.empty()) why = field(argument, "TT", 't');
      if (!why.empty()) return "a block argument's " + why;
    }
  }
  return {};
}

std::string PirRefusals::ofRegions(const JsonNode& regions) const {
  for (const JsonNode& region : regions.elements()) {
    std::string why = field(region, "#", 's');
    if (why.empty()) why = unlessList(region["blocks"], "blocks");
    if (!why.empty()) return "a region's " + why;
    for (const JsonNode& block : region["blocks"].elements()) {
      if (why = ofBlock(block); !why.empty()) return why;
    }
  }
  return unlessList(regions, "regions");
}

std::string PirRefusals::ofResult(const JsonNode& result) {
  if (!hasNumber(result)) return "a result's " + field(result, "%", 'n');
  const JsonNode& type = result["TT"];
  if (soundTypes_.get(type, [&] { return misfitOf(type, 't', isNewer_).empty(); })) return {};
  return fmt::format("the type of `%{}` {}", result["%"].integer(), misfitOf(type, 't', isNewer_));
}

std::string PirRefusals::ofParameter(const JsonNode& op) {
  const JsonNode& head = op["A"];
  if (!startsWithThreeFlags(head, 4) || !head.at(3).is(JsonNode::Kind::String)) {
    return R"("A" is not three flags and a name)";
  }
  const JsonNode& flags = op["OA"];
  if (flags.exists() && !startsWithThreeFlags(flags, 3)) return R"("OA" is not three flags)";
  for (const std::string_view key : {"DA", "QA"}) {
    if (!op[key].exists()) continue;
    if (std::string why = ofAttributes(op[key], key); !why.empty()) return why;
  }
  return ofResult(op["O"]);
}

bool PirRefusals::areSound(const JsonNode& attributes) {
  return soundLists_.get(attributes, [&] { return ofAttributes(attributes, "").empty(); });
}

std::string PirRefusals::ofPlainOp(const JsonNode& op, const JsonNode& tag) {
  if (!tag.is(JsonNode::Kind::String)) return field(op, "#", 's');
  if (!isNewer_ && !hasDialectNumber(tag.text())) {
    return "its name does not start with the number of a dialect";
  }
  const JsonNode& operands = op["I"];
  if (!isWalkable(operands)) return unlessList(operands, "I");
  for (const JsonNode& operand : operands.elements()) {
    if (!hasNumber(operand)) return "an operand's " + field(operand, "%", 'n');
  }
  const JsonNode& results = op["O"];
  if (!isWalkable(results)) return unlessList(results, "O");
  for (const JsonNode& result : results.elements()) {
    if (std::string why = ofResult(result); !why.empty()) return why;
  }
  if (!areSound(op["A"])) return ofAttributes(op["A"], "A");
  const JsonNode& flags = op["OA"];
  if (flags.exists() && !areSound(flags)) return ofAttributes(flags, "OA");
  const JsonNode& regions = op["regions"];
  return regions.exists() ? ofRegions(regions) : std::string();
}

std::string PirRefusals::ofDocument(const JsonNode& root) const {
  const JsonNode& base = root["base_code"];
  std::string why = field(base, "version", 'n');
  if (why.empty() && base["trainable"].exists()) why = field(base, "trainable", 'b');
  if (!why.empty()) return "in \"base_code\", " + why;
  const JsonNode& regions = root["program"]["regions"];
  if (regions.elements().size() != 1) return "the program has more than one region";
  return ofBlock(regions.at(0)["blocks"].at(0));
}

std::string PirRefusals::ofOp(const JsonNode& op, std::string_view type) {
  const JsonNode& tag = op["#"];
  const std::string why = tag.text() == kParameterTag ? ofParameter(op) : ofPlainOp(op, tag);
  return why.empty() ? std::string() : fmt::format("in {}, {}", type.empty() ? "an op" : type, why);
}

}  // namespace proglint
