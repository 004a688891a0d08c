#include "load/pir/refusals.h"

#include <fmt/format.h>

#include "load/pir/tagged_values.h"
#include "support/contains.h"

namespace proglint {
namespace {

constexpr std::int64_t kNewestKnownVersion = 4;

std::string unlessList(const JsonNode& node, std::string_view key) {
  if (isWalkable(node)) return {};
  return node.exists() ? fmt::format("\"{}\" is not a list", key)
                       : fmt::format("\"{}\" is missing", key);
}

/// A custom op is reported as an unknown one, however its dialect is spelt.
bool hasDialectNumber(std::string_view tag) {
  return isOneOf(tag.substr(0, tag.find('.')), {"0", "1", "2", "3", "4", "custom_op"});
}

}  // namespace

PirRefusals::PirRefusals(const JsonNode& root)
    : isNewer_(root["base_code"]["version"].integer() > kNewestKnownVersion) {}

std::string PirRefusals::field(const JsonNode& node, std::string_view key, char form) const {
  const JsonNode& value = node[key];
  if (!value.exists()) return fmt::format("\"{}\" is missing", key);
  const std::string why = misfitOf(value, form, isNewer_);
  return why.empty() ? why : fmt::format("\"{}\" {}", key, why);
}

std::string PirRefusals::ofAttributes(const JsonNode& list, std::string_view key) const {
  for (const JsonNode& entry : list.elements()) {
    if (!entry["N"].is(JsonNode::Kind::String)) return "an attribute has no name";
    if (!entry["AT"].exists()) continue;
    const std::string why = misfitOf(entry["AT"], 'a', isNewer_);
    if (!why.empty()) return fmt::format("attribute `{}` {}", entry["N"].text(), why);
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
  if (std::string why = field(result, "%", 'n'); !why.empty()) return "a result's " + why;
  const JsonNode& type = result["TT"];
  if (soundTypes_.get(type, [&] { return misfitOf(type, 't', isNewer_).empty(); })) return {};
  return fmt::format("the type of `%{}` {}", result["%"].integer(), misfitOf(type, 't', isNewer_));
}

std::string PirRefusals::ofParameter(const JsonNode& op) {
  const auto holds = [&](const JsonNode& list, std::string_view forms) {
    std::size_t fitting = 0;
    for (std::size_t i = 0; i < forms.size(); ++i) {
      fitting += misfitOf(list.at(i), forms[i], isNewer_).empty() ? 1 : 0;
    }
    return fitting == forms.size() && list.elements().size() == fitting;
  };
  if (!holds(op["A"], "iiis")) return R"("A" is not three flags and a name)";
  if (op["OA"].exists() && !holds(op["OA"], "iii")) return R"("OA" is not three flags)";
  for (const std::string_view key : {"DA", "QA"}) {
    if (!op[key].exists()) continue;
    if (std::string why = ofAttributes(op[key], key); !why.empty()) return why;
  }
  return ofResult(op["O"]);
}

std::string PirRefusals::ofPlainOp(const JsonNode& op) {
  std::string why = field(op, "#", 's');
  if (why.empty() && !isNewer_ && !hasDialectNumber(op["#"].text())) {
    return "its name does not start with the number of a dialect";
  }
  if (why.empty()) why = unlessList(op["I"], "I");
  if (why.empty()) why = unlessList(op["O"], "O");
  if (!why.empty()) return why;
  for (const JsonNode& operand : op["I"].elements()) {
    if (why = field(operand, "%", 'n'); !why.empty()) return "an operand's " + why;
  }
  for (const JsonNode& result : op["O"].elements()) {
    if (why = ofResult(result); !why.empty()) return why;
  }
  for (const std::string_view key : {"A", "OA"}) {
    const JsonNode& list = op[key];
    if (key == "OA" && !list.exists()) continue;
    if (!soundAttributes_.get(list, [&] { return ofAttributes(list, key).empty(); })) {
      return ofAttributes(list, key);
    }
  }
  return op["regions"].exists() ? ofRegions(op["regions"]) : "";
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
  const std::string why = op["#"].text() == kParameterTag ? ofParameter(op) : ofPlainOp(op);
  return why.empty() ? why : fmt::format("in {}, {}", type.empty() ? "an op" : type, why);
}

}  // namespace proglint
