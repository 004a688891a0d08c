#include "load/pir/loader.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <memory_resource>
#include <optional>
#include <unordered_map>
#include <utility>
#include <vector>

#include "ir/limits.h"
#include "load/builder.h"
#include "load/load_error.h"
#include "load/pir/json_tree.h"
#include "load/pir/refusals.h"
#include "load/pir/seen_nodes.h"
#include "load/pir/values.h"
#include "ops/release.h"
#include "ops/traits.h"

namespace proglint {
namespace {

constexpr std::size_t kIsParameterAt = 1;
constexpr std::size_t kParameterNameAt = 3;

constexpr std::array<std::string_view, 5> kDialects{"builtin", "pd_op", "cf", "custom_op",
                                                    "dist_op"};

LoadError badPirLayout(std::string_view what) {
  return corruptProgram("malformed", fmt::format("the JSON is not laid out as PIR: {}", what),
                        "undo any edits to the file, or export the program again");
}

std::span<const JsonNode> resultsOf(const JsonNode& op) {
  const JsonNode& results = op["O"];
  return results.is(JsonNode::Kind::Object) ? std::span(&results, 1) : results.elements();
}

/// One flag for each result.
const JsonNode& persistableFlags(const JsonNode& op) {
  for (const JsonNode& entry : op["OA"].elements()) {
    if (entry["N"].text() == "persistable") return entry["AT"]["D"];
  }
  return op["OA"]["persistable"];
}

class PirLoader {
 public:
  explicit PirLoader(std::size_t fileBytes) : fileBytes_(fileBytes) {}

  Program load(const JsonNode& root) && {
    program().version = root["base_code"]["version"].integer();
    if (root["base_code"]["magic"].text() != "pir") {
      throw badPirLayout(R"(it has no "base_code" with "magic": "pir")");
    }
    const JsonNode& top = root["program"]["regions"].at(0)["blocks"].at(0);
    if (!top.is(JsonNode::Kind::Object)) throw badPirLayout(R"("program" holds no block)");
    PirRefusals& refusals = refusals_.emplace(root, fileBytes_);
    if (std::string why = refusals.ofDocument(root); !why.empty()) {
      program().defects.push_back({std::move(why)});
    }
    checkLimit(top["ops"].elements().size(), kMaxOps, "ops");
    const std::size_t expected = top["ops"].elements().size() * 3 / 2;
    program().variables.reserve(expected);
    program().names.reserve(expected);
    values_.reserve(expected);
    declareBlock(top, BlockId(), 1);
    builder_.linkBlocks();
    program().ops.reserve(opCount_);
    for (std::size_t i = 0; i < blockOps_.size(); ++i) {
      for (const PendingOp& op : blockOps_[i]) loadOp(BlockId(i), op);
    }
    return std::move(builder_).finish();
  }

  Arena& arena() { return builder_.arena(); }

 private:
  /// An op that waits for the ops of the blocks before its own.
  struct PendingOp {
    const JsonNode* node = nullptr;
    /// None where the number had no definition yet.
    std::span<const VarId> operands;
    VarId firstResult;
    std::span<const BlockId> subBlocks;
  };

  struct OpType {
    std::string_view type;
    std::string_view name;
    const OpSchema* schema = nullptr;
  };

  Program& program() { return builder_.program(); }

  std::string_view valueName(std::int64_t number) {
    std::array<char, 24> text{'%'};
    const auto written = std::to_chars(text.data() + 1, text.data() + text.size(), number);
    return arena().copyText({text.data(), written.ptr});
  }

  VarId declareValue(BlockId block, const JsonNode& number, const JsonNode& type) {
    const Type& decoded = seenTypes_.get(type, [&] { return decodePirType(type, arena()); });
    const VarId id = builder_.addVariable(
        {.block = block, .name = valueName(number.integer()), .type = decoded});
    const auto [entry, isNew] = values_.try_emplace(number.integer(), id);
    if (!isNew) builder_.variable(std::exchange(entry->second, id)).supersededBy = id;
    return id;
  }

  VarId declareResults(BlockId block, const JsonNode& op) {
    const VarId first(program().variables.size());
    const bool isParameter = op["#"].text() == kParameterTag;
    const JsonNode& flags = *seenFlags_.get(op["OA"], [&] { return &persistableFlags(op); });
    std::size_t position = 0;
    for (const JsonNode& result : resultsOf(op)) {
      Variable& var = builder_.variable(declareValue(block, result["%"], result["TT"]));
      var.persistable = (isParameter ? op["OA"].at(0) : flags.at(position++)["D"]).integer() != 0;
      var.isParameter = isParameter && op["A"].at(kIsParameterAt).integer() != 0;
    }
    return first;
  }

  /// Paddle reads in one pass, so a number that is defined twice means its latest value.
  std::span<const VarId> definedOperands(const JsonNode& op) {
    const auto numbers = op["I"].elements();
    const std::span<VarId> operands = arena().make<VarId>(numbers.size());
    for (std::size_t i = 0; i < numbers.size(); ++i) {
      const std::int64_t number = numbers[i]["%"].integer();
      const auto found = values_.find(number);
      if (number != 0 && found != values_.end()) operands[i] = found->second;
    }
    return operands;
  }

  // NOLINTNEXTLINE(misc-no-recursion): the depth is checked.
  BlockId declareBlock(const JsonNode& node, BlockId parent, std::size_t depth) {
    checkLimit(depth, kMaxNesting, "blocks nested in one another");
    const BlockId id =
        builder_.addBlock({.storedIndex = static_cast<std::int64_t>(blockOps_.size()),
                           .storedParent = parent ? std::int64_t{parent.index()} : -1});
    blockOps_.emplace_back();
    std::vector<VarId> arguments;
    for (const std::string_view key : {"args", "kwargs"}) {
      for (const JsonNode& argument : node[key].elements()) {
        arguments.push_back(declareValue(id, argument["#"], argument["TT"]));
        builder_.variable(arguments.back()).isBlockArgument = true;
      }
    }
    program().blocks[id.index()].arguments = arena().copy(arguments);
    for (const JsonNode& op : node["ops"].elements()) {
      checkLimit(++opCount_, kMaxOps, "ops");
      const auto operands = definedOperands(op);
      const VarId firstResult = declareResults(id, op);
      std::vector<BlockId> subBlocks;
      for (const JsonNode& region : op["regions"].elements()) {
        for (const JsonNode& block : region["blocks"].elements()) {
          subBlocks.push_back(declareBlock(block, id, depth + 1));
        }
      }
      blockOps_[id.index()].push_back({&op, operands, firstResult, arena().copy(subBlocks)});
    }
    return id;
  }

  const OpType& typeOf(std::string_view tag) {
    const auto [entry, isNew] = types_.try_emplace(tag);
    OpType& found = entry->second;
    if (!isNew) return found;
    found.type = tag;
    if (tag == kParameterTag) {
      found.type = kParameterOpType;
    } else if (tag.size() > 1 && tag[1] == '.' && tag[0] >= '0' && tag[0] <= '4') {
      found.type = arena().copyText(fmt::format("{}{}", kDialects[tag[0] - '0'], tag.substr(1)));
    }
    found.name = found.type.substr(found.type.find('.') + 1);
    found.schema = OpSet::newestPir().find(found.type);
    return found;
  }

  std::string_view slotName(std::span<const SlotSchema> declared, std::size_t position) {
    if (position < declared.size()) return declared[position].name;
    while (positions_.size() <= position) {
      positions_.push_back(arena().copyText(std::to_string(positions_.size())));
    }
    return positions_[position];
  }

  VarId laterOrUndefined(std::int64_t number) {
    if (number == 0) return {};
    const auto [entry, isNew] = values_.try_emplace(number);
    if (isNew) entry->second = builder_.undeclared(valueName(number));
    return entry->second;
  }

  void loadSlots(Op& op, const PendingOp& pending, const OpSchema* schema) {
    using Declared = std::span<const SlotSchema>;
    std::size_t position = 0;
    for (const JsonNode& value : (*pending.node)["I"].elements()) {
      const VarId defined = pending.operands[position];
      slots_.add(defined ? defined : laterOrUndefined(value["%"].integer()));
      slots_.endSlot(slotName(schema != nullptr ? schema->inputs : Declared(), position++));
    }
    slots_.store(arena(), op.inputs, op.reads);
    const std::size_t results = resultsOf(*pending.node).size();
    for (std::size_t i = 0; i < results; ++i) {
      slots_.add(VarId(pending.firstResult.index() + i));
      slots_.endSlot(slotName(schema != nullptr ? schema->outputs : Declared(), i));
    }
    slots_.store(arena(), op.outputs, op.writes);
  }

  /// Paddle passes over an entry with no value, and keeps the first of two with one name.
  std::span<const Attribute> decodeAttributes(const JsonNode& list) {
    constexpr std::size_t kMostCompared = 64;
    attributes_.clear();
    for (const JsonNode& entry : list.elements()) {
      const JsonNode& value = entry["AT"];
      if (!value.exists()) continue;
      Attribute attribute =
          seenValues_.get(value, [&] { return decodePirAttribute(entry, arena()); });
      attribute.name = entry["N"].text();
      if (attributes_.size() > kMostCompared ||
          std::ranges::find(attributes_, attribute.name, &Attribute::name) == attributes_.end()) {
        attributes_.push_back(attribute);
      }
    }
    return arena().copy(attributes_);
  }

  void loadAttributes(Op& op, const JsonNode& node) {
    const JsonNode& list = node["A"];
    if (node["#"].text() != kParameterTag) {
      op.attributes = seenAttributes_.get(list, [&] { return decodeAttributes(list); });
      return;
    }
    attributes_.assign(1,
                       {"parameter_name", AttributeType::String, list.at(kParameterNameAt).text()});
    op.attributes = arena().copy(attributes_);
  }

  void labelResult(const Op& op) {
    const auto label = op.is(Trait::Named) ? op.text("name") : op.text("parameter_name");
    if (!label || op.writes.empty()) return;
    builder_.variable(op.writes.front()).label = *label;
    program().names.assign(op.block, NameTable::Key(*label), op.writes.front());
  }

  void loadOp(BlockId block, const PendingOp& pending) {
    const JsonNode& node = *pending.node;
    const OpType& type = typeOf(node["#"].text());
    Op op{.block = block, .type = type.type, .name = type.name, .subBlocks = pending.subBlocks};
    loadSlots(op, pending, type.schema);
    loadAttributes(op, node);
    const OpId id = builder_.addOp(op);
    labelResult(program()[id]);
    if (std::string why = refusals_->ofOp(node, type.type); !why.empty()) {
      program().defects.push_back({std::move(why), block, id});
    }
  }

  std::size_t fileBytes_;
  ProgramBuilder builder_{Format::Pir, "%0", traitsOf};
  std::vector<std::vector<PendingOp>> blockOps_;
  std::size_t opCount_ = 0;
  std::pmr::monotonic_buffer_resource valueNodes_;
  std::pmr::unordered_map<std::int64_t, VarId> values_{&valueNodes_};
  std::unordered_map<std::string_view, OpType> types_;
  std::vector<std::string_view> positions_;
  std::optional<PirRefusals> refusals_;
  SeenNodes<Type> seenTypes_{fileBytes_};
  SeenNodes<Attribute> seenValues_{fileBytes_};
  SeenNodes<const JsonNode*> seenFlags_{fileBytes_};
  SeenNodes<std::span<const Attribute>> seenAttributes_{fileBytes_};
  SlotCollector slots_;
  std::vector<Attribute> attributes_;
};

}  // namespace

Program loadPir(std::string text) {
  PirLoader loader(text.size());
  Arena nodes;
  const JsonNode root = parseJsonTree(text, nodes, loader.arena());
  Program program = std::move(loader).load(root);
  program.encoded = std::make_unique<const std::string>(std::move(text));
  return program;
}

}  // namespace proglint
