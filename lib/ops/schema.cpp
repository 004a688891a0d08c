#include "ops/schema.h"

#include <algorithm>

#include "ops/tables.h"
#include "support/contains.h"
#include "support/sorted_rows.h"

namespace proglint {
namespace {

/// Removes the text up to the first `separator` from `text`, and returns it.
std::string_view takeUntil(std::string_view& text, char separator) {
  const std::string_view taken = text.substr(0, text.find(separator));
  text.remove_prefix(std::min(taken.size() + 1, text.size()));
  return taken;
}

std::string_view tableOf(OpSet set) {
  switch (set) {
    case OpSet::Paddle26:
      return tables::paddle_2_6();
    case OpSet::Paddle33:
      return tables::paddle_3_3();
    case OpSet::Pir33:
      break;
  }
  return tables::pir_3_3();
}

std::string_view rowsOf(OpSet set) {
  std::string_view rows = tableOf(set);
  while (rows.starts_with('#')) {
    takeUntil(rows, '\n');
  }
  return rows;
}

/// Removes the marks from the end of `word`, and returns them.
std::string_view takeMarks(std::string_view& word) {
  const std::string_view marks = word.substr(word.find_last_not_of("?*#^~!=") + 1);
  word.remove_suffix(marks.size());
  return marks;
}

SlotSchema parseSlot(std::string_view word) {
  const std::string_view marks = takeMarks(word);
  return {.name = word,
          .optional = contains(marks, '?'),
          .list = contains(marks, '*'),
          .counted = contains(marks, '#'),
          .noNeedBuffer = contains(marks, '^'),
          .received = !contains(marks, '~')};
}

AttributeSchema parseAttribute(std::string_view word) {
  const std::string_view marks = takeMarks(word);
  const std::string_view name = takeUntil(word, ':');
  return {.name = name,
          .type = attributeTypeNamed(word),
          .required = contains(marks, '!'),
          .acceptsTensor = contains(marks, '=')};
}

template <typename Pair>
Pair parsePair(std::string_view word) {
  const std::string_view first = takeUntil(word, '>');
  return {first, word};
}

/// Removes the next column from `row` and parses each of its words.
template <typename Item>
std::vector<Item> takeColumn(std::string_view& row, Item (*parse)(std::string_view)) {
  std::string_view words = takeUntil(row, '\t');
  std::vector<Item> items;
  if (words != "-") {
    items.reserve(static_cast<std::size_t>(std::ranges::count(words, ' ')) + 1);
    while (!words.empty()) {
      items.push_back(parse(takeUntil(words, ' ')));
    }
  }
  return items;
}

KernelInputs kernelInputsNamed(std::string_view word) {
  if (word == "signature") {
    return KernelInputs::Signature;
  }
  return word == "declared" ? KernelInputs::Declared : KernelInputs::Unknown;
}

OpSchema parseRow(std::string_view row) {
  OpSchema schema;
  schema.type = takeUntil(row, '\t');
  std::string_view kernel = takeUntil(row, '\t');
  const std::string_view knowledge = takeUntil(kernel, ' ');
  schema.described = knowledge != "name-only";
  schema.kernelInputs = kernelInputsNamed(knowledge);
  schema.inputs = takeColumn(row, parseSlot);
  schema.outputs = takeColumn(row, parseSlot);
  schema.attributes = takeColumn(row, parseAttribute);
  schema.rivalries = takeColumn(row, parsePair<SlotRivalry>);
  schema.inPlace = takeColumn(row, parsePair<BufferAlias>);
  schema.views = takeColumn(row, parsePair<BufferAlias>);
  return schema;
}

template <typename Item>
const Item* findNamed(const std::vector<Item>& items, std::string_view name) {
  const auto found = std::ranges::find(items, name, &Item::name);
  return found == items.end() ? nullptr : &*found;
}

}  // namespace

const SlotSchema* OpSchema::input(std::string_view name) const { return findNamed(inputs, name); }

const SlotSchema* OpSchema::output(std::string_view name) const { return findNamed(outputs, name); }

const AttributeSchema* OpSchema::attribute(std::string_view name) const {
  return findNamed(attributes, name);
}

std::optional<OpSchema> findOpSchema(OpSet set, std::string_view type) {
  if (type.find('\t') != std::string_view::npos) return std::nullopt;
  const std::optional<std::string_view> row = findSortedRow(rowsOf(set), type);
  return row ? std::optional(parseRow(*row)) : std::nullopt;
}

std::vector<std::string_view> opTypesOf(OpSet set) {
  std::vector<std::string_view> types;
  for (std::string_view rows = rowsOf(set); !rows.empty();) {
    std::string_view row = takeUntil(rows, '\n');
    types.push_back(takeUntil(row, '\t'));
  }
  return types;
}

std::string_view releaseName(OpSet set) { return set == OpSet::Paddle26 ? "2.6" : "3.3"; }

}  // namespace proglint
