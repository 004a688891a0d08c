#include "edit/pir/writer.h"

#include <fmt/format.h>

#include <algorithm>
#include <memory>
#include <vector>

#include "edit/pir/json_cursor.h"
#include "support/json_writer.h"
#include "support/text.h"
#include "support/usage_error.h"

namespace proglint {
namespace {

/// The text of each op, by block, numbered as the loader does.
class PirOpTexts {
 public:
  explicit PirOpTexts(std::string_view source) : cursor_(withoutByteOrderMark(source)) {
    cursor_.members([&](std::string_view key) {
      if (key == "program") {
        readRegionsOfObject();
      } else {
        cursor_.skip();
      }
    });
  }

  std::vector<std::vector<std::string_view>> blocks;

 private:
  // NOLINTBEGIN(misc-no-recursion): the loader has limited the depth.
  template <class ReadElement>
  void readListOfObject(std::string_view wanted, ReadElement read) {
    cursor_.members([&](std::string_view key) {
      if (key == wanted) {
        cursor_.elements(read);
      } else {
        cursor_.skip();
      }
    });
  }

  void readRegionsOfObject() {
    readListOfObject("regions", [&] { readListOfObject("blocks", [&] { readBlock(); }); });
  }

  void readBlock() {
    const std::size_t index = blocks.size();
    blocks.emplace_back();
    readListOfObject("ops", [&] {
      const char* start = cursor_.here();
      readRegionsOfObject();
      blocks[index].push_back(cursor_.since(start));
    });
  }
  // NOLINTEND(misc-no-recursion)

  JsonCursor cursor_;
};

struct TextSplice {
  const char* begin;
  const char* end;
  std::string replacement;
};

const char* startOfText(std::string_view text) { return std::to_address(text.begin()); }

const char* endOfText(std::string_view text) { return text.data() + text.size(); }

/// An op goes with the comma after it, except for those at the end, which take the one before.
void spliceOutOps(const Editor& editor, const Block& block, std::span<const std::string_view> texts,
                  std::vector<TextSplice>& splices) {
  std::size_t kept = texts.size();
  while (kept > 0 && editor.isRemoved(block.ops[kept - 1].id)) --kept;
  for (std::size_t i = 0; i < kept; ++i) {
    if (editor.isRemoved(block.ops[i].id))
      splices.push_back({startOfText(texts[i]), startOfText(texts[i + 1])});
  }
  if (kept == texts.size()) return;
  splices.push_back(
      {kept == 0 ? texts.front().data() : endOfText(texts[kept - 1]), endOfText(texts.back())});
}

std::string pirValueText(const Attribute& attribute) {
  std::string text;
  JsonWriter json(text);
  if (const auto string = attribute.text()) {
    json.value(*string);
  } else if (attribute.type == AttributeType::Bool) {
    json.value(attribute.integer() != 0);
  } else if (const auto whole = attribute.integer()) {
    json.value(*whole);
  } else {
    throw UsageError(
        fmt::format("cannot set a PIR attribute of type {}", attributeTypeName(attribute.type)));
  }
  return text;
}

void spliceInAttribute(const Op& op, std::string_view text, const Attribute& attribute,
                       std::vector<TextSplice>& splices) {
  // A parameter's attributes are positional.
  constexpr std::size_t kNamePosition = 3;
  const bool positional = jsonMember(text, "#") == "\"p\"";
  const std::string quotedName = fmt::format("\"{}\"", attribute.name);
  const std::size_t before = splices.size();
  JsonCursor cursor(jsonMember(text, "A"));
  std::size_t position = 0;
  cursor.elements([&] {
    const std::string_view entry = cursor.skip();
    std::string_view value;
    if (positional) {
      if (position++ == kNamePosition && attribute.name == "parameter_name") value = entry;
    } else if (jsonMember(entry, "N") == quotedName) {
      value = jsonMember(jsonMember(entry, "AT"), "D");
    }
    if (!value.empty())
      splices.push_back({startOfText(value), endOfText(value), pirValueText(attribute)});
  });
  if (splices.size() == before) {
    throw UsageError(fmt::format("block {}, op {} has no attribute `{}` to change",
                                 op.block.index(), op.index, attribute.name));
  }
}

std::string applySplices(std::string_view source, std::vector<TextSplice> splices) {
  std::ranges::sort(splices, {}, &TextSplice::begin);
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
  std::vector<TextSplice> splices;
  for (const Block& block : program.blocks) {
    const std::vector<std::string_view>& ops = texts.blocks[block.id.index()];
    spliceOutOps(editor, block, ops, splices);
    for (const OpId id : editor.ops(block.id)) {
      if (editor.added(id) != nullptr) throw UsageError("cannot add an op to a PIR program");
      const OpEdits* edits = editor.edits(id);
      if (edits == nullptr) continue;
      for (const SetAttribute& set : edits->attributes) {
        spliceInAttribute(program[id], ops[program[id].index], set.attribute, splices);
      }
    }
  }
  return applySplices(source, std::move(splices));
}

}  // namespace proglint
