#include "edit/pir/writer.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <iterator>
#include <memory>
#include <utility>
#include <vector>

#include "edit/pir/json_cursor.h"
#include "edit/pir/op_texts.h"
#include "edit/pir/spelling.h"
#include "ops/traits.h"
#include "support/text.h"
#include "support/usage_error.h"

namespace proglint {
namespace {

struct TextSplice {
  const char* begin;
  const char* end;
  std::string replacement;
};

const char* startOfText(std::string_view text) { return std::to_address(text.begin()); }

const char* endOfText(std::string_view text) { return text.data() + text.size(); }

TextSplice replacing(std::string_view text, std::string replacement) {
  return {startOfText(text), endOfText(text), std::move(replacement)};
}

std::vector<std::string_view> elementsOf(std::string_view array) {
  std::vector<std::string_view> elements;
  JsonCursor cursor(array);
  cursor.elements([&] { elements.push_back(cursor.skip()); });
  return elements;
}

/// A parameter has one result, which is in no list.
std::vector<std::string_view> resultsOf(std::string_view op) {
  const std::string_view results = jsonMember(op, "O");
  return results.starts_with('{') ? std::vector{results} : elementsOf(results);
}

class PirWriter {
 public:
  PirWriter(const Editor& editor, const PirOpTexts& texts)
      : editor_(editor), program_(editor.program), texts_(texts), spelling_(editor) {}

  std::vector<TextSplice> splices() && {
    for (const Op& op : program_.ops) {
      if (editor_.isRemoved(op.id)) keepResultTypes(op);
    }
    for (const Block& block : program_.blocks) {
      spliceOpList(block);
      for (const Op& op : block.ops) {
        if (editor_.isRemoved(op.id) || editor_.isMoved(op.id)) continue;
        if (const OpEdits* edits = editor_.edits(op.id)) spliceEdits(op, *edits);
        spliceResultTypes(op);
      }
    }
    return std::move(splices_);
  }

 private:
  [[nodiscard]] std::string_view textOf(const Op& op) const {
    return texts_.blocks[op.block.index()][op.index];
  }

  void keepResultTypes(const Op& op) {
    if (!editor_.anyAdded()) return;
    const auto results = resultsOf(textOf(op));
    for (std::size_t i = 0; i < std::min(results.size(), op.writes.size()); ++i) {
      spelling_.keepType(op.writes[i], jsonMember(results[i], "TT"));
    }
  }

  /// An op goes with the comma after it, except for those at the end, which take the one before.
  void spliceOpList(const Block& block) {
    const std::vector<std::string_view>& ops = texts_.blocks[block.id.index()];
    std::vector<std::string> added;
    std::size_t next = 0;
    for (const OpId id : editor_.ops(block.id)) {
      if (editor_.added(id) != nullptr || editor_.isMoved(id)) {
        added.push_back(editor_.isMoved(id) ? std::string(textOf(program_[id])) : spelling_.op(id));
        continue;
      }
      const std::size_t index = program_[id].index;
      if (index > next || !added.empty()) {
        added.emplace_back();
        splices_.push_back({startOfText(ops[next]), startOfText(ops[index]),
                            fmt::to_string(fmt::join(added, ","))});
      }
      added.clear();
      next = index + 1;
    }
    if (next == ops.size() && added.empty()) return;
    if (ops.empty()) throw UsageError("cannot add an op to an empty block of PIR");
    if (next > 0 && !added.empty()) added.insert(added.begin(), "");
    splices_.push_back({next == 0 ? startOfText(ops.front()) : endOfText(ops[next - 1]),
                        endOfText(ops.back()), fmt::to_string(fmt::join(added, ","))});
  }

  void spliceEdits(const Op& op, const OpEdits& edits) {
    const std::string_view text = textOf(op);
    if (!edits.type.empty()) {
      splices_.push_back(replacing(jsonMember(text, "#"), pirOpTag(edits.type)));
    }
    std::vector<NewSlot> inputs = edits.inputs;
    for (const std::string& emptied : edits.emptiedInputs) inputs.push_back({emptied, {}});
    for (const NewSlot& slot : inputs) {
      const Slot* old = findSlot(op.inputs, slot.name);
      if (old == nullptr) {
        throw UsageError(fmt::format("`{}` has no operand `{}`", op.type, slot.name));
      }
      const auto position = static_cast<std::size_t>(old - op.inputs.data());
      splices_.push_back(
          replacing(elementsOf(jsonMember(text, "I"))[position], spelling_.operand(slot)));
    }
    op.is(Trait::Parameter) ? spliceParameterName(text, edits) : spliceAttributes(op, edits);
  }

  /// A parameter's attributes are positional.
  void spliceParameterName(std::string_view text, const OpEdits& edits) {
    constexpr std::size_t kNamePosition = 3;
    const auto entries = elementsOf(jsonMember(text, "A"));
    for (const SetAttribute& set : edits.attributes) {
      if (set.attribute.name != "parameter_name" || entries.size() <= kNamePosition) {
        throw UsageError(fmt::format("cannot set `{}` of a parameter", set.attribute.name));
      }
      splices_.push_back(replacing(entries[kNamePosition], jsonText(set.attribute.text())));
    }
  }

  void spliceAttributes(const Op& op, const OpEdits& edits) {
    if (edits.attributes.empty() && edits.removedAttributes.empty()) return;
    const std::string_view list = jsonMember(textOf(op), "A");
    const auto entries = elementsOf(list);
    if (list.empty() || entries.size() != op.attributes.size()) {
      throw UsageError(fmt::format("cannot change the attributes of `{}`", op.type));
    }
    std::vector<TextSplice> values;
    std::vector<std::string> all;
    for (std::size_t i = 0; i < entries.size(); ++i) {
      const auto set =
          std::ranges::find(edits.attributes, op.attributes[i].name,
                            [](const SetAttribute& one) { return one.attribute.name; });
      if (set != edits.attributes.end()) {
        values.push_back(replacing(jsonMember(entries[i], "AT"), pirValue(set->attribute)));
        all.push_back(pirAttribute(set->attribute));
      } else if (!edits.removedAttributes.contains(op.attributes[i].name)) {
        all.emplace_back(entries[i]);
      }
    }
    const std::size_t kept = all.size();
    for (const SetAttribute& set : edits.attributes) {
      if (op.attribute(set.attribute.name) == nullptr) all.push_back(pirAttribute(set.attribute));
    }
    // The list keeps its layout if only values change.
    if (kept != entries.size() || kept != all.size()) {
      values = {replacing(list, fmt::format("[{}]", fmt::join(all, ",")))};
    }
    std::ranges::move(values, std::back_inserter(splices_));
  }

  /// Paddle checks that a list has the types of its members.
  void spliceResultTypes(const Op& op) {
    const auto isResized = [&](VarId var) { return editor_.newDims(var) != nullptr; };
    if (op.is(Trait::MakesList) && !op.writes.empty()) {
      std::vector<VarId> members(op.reads.begin(), op.reads.end());
      const OpEdits* edits = editor_.edits(op.id);
      if (edits == nullptr && std::ranges::none_of(members, isResized)) return;
      for (std::size_t i = 0; edits != nullptr && i < members.size(); ++i) {
        const auto set = std::ranges::find(edits->inputs, op.inputs[i].name, &NewSlot::name);
        if (set != edits->inputs.end()) members[i] = set->vars.at(0);
      }
      splices_.push_back(
          replacing(jsonMember(resultsOf(textOf(op)).front(), "TT"), spelling_.listType(members)));
      return;
    }
    for (std::size_t i = 0; i < op.writes.size(); ++i) {
      const auto* dims = editor_.newDims(op.writes[i]);
      if (dims == nullptr) continue;
      const std::string_view type = jsonMember(resultsOf(textOf(op))[i], "TT");
      splices_.push_back(replacing(elementsOf(jsonMember(type, "D")).at(1),
                                   fmt::format("[{}]", fmt::join(*dims, ","))));
    }
  }

  const Editor& editor_;
  const Program& program_;
  const PirOpTexts& texts_;
  PirSpelling spelling_;
  std::vector<TextSplice> splices_;
};

std::string applySplices(std::string_view source, std::vector<TextSplice> splices) {
  std::ranges::sort(splices, {},
                    [](const TextSplice& one) { return std::pair(one.begin, one.end); });
  std::string out;
  out.reserve(source.size());
  const char* copied = source.data();
  for (const TextSplice& splice : splices) {
    // It lies inside an op that was removed.
    if (splice.begin < copied) continue;
    out.append(copied, splice.begin).append(splice.replacement);
    copied = splice.end;
  }
  out.append(copied, endOfText(source));
  return out;
}

}  // namespace

std::string writePir(const Editor& editor) {
  const Program& program = editor.program;
  const std::string_view source = *program.encoded;
  const PirOpTexts texts(source);
  const auto sameOpCount = [](const Block& block, const std::vector<std::string_view>& ops) {
    return block.ops.size() == ops.size();
  };
  if (!std::ranges::equal(program.blocks, texts.blocks, sameOpCount)) {
    throw UsageError("the JSON repeats or escapes a key, or has several top blocks");
  }
  std::vector<TextSplice> splices = PirWriter(editor, texts).splices();
  if (const auto version = editor.newVersion()) {
    const std::string_view header = jsonMember(withoutByteOrderMark(source), "base_code");
    const std::string_view stored = jsonMember(header, "version");
    if (!stored.empty()) splices.push_back(replacing(stored, std::to_string(*version)));
  }
  return applySplices(source, std::move(splices));
}

}  // namespace proglint
