#include "ops/schema.h"

#include <algorithm>

#include "support/contains.h"
#include "support/sorted_rows.h"

namespace proglint {
namespace {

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

OpSchema parseOpSchema(std::string_view row) {
  OpSchema schema;
  schema.type = takeUntil(row, '\t');
  std::string_view kernel = takeUntil(row, '\t');
  const std::string_view knowledge = takeUntil(kernel, ' ');
  schema.described = knowledge != "name-only";
  schema.sideEffect = hasSubstring(takeUntil(kernel, '='), "effect");
  schema.kernelChoosers = kernel;
  schema.kernelInputs = kernelInputsNamed(knowledge);
  schema.inputs = takeColumn(row, parseSlot);
  schema.outputs = takeColumn(row, parseSlot);
  schema.attributes = takeColumn(row, parseAttribute);
  schema.rivalries = takeColumn(row, parsePair<SlotRivalry>);
  schema.inPlace = takeColumn(row, parsePair<BufferAlias>);
  schema.views = takeColumn(row, parsePair<BufferAlias>);
  return schema;
}

}  // namespace proglint
