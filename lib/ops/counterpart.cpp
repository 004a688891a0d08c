#include "ops/counterpart.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <string>

#include "ops/counterparts.h"
#include "ops/exceptions.h"
#include "support/indented_rows.h"
#include "support/sorted_rows.h"
#include "support/text.h"

namespace proglint {
namespace {

constexpr std::string_view kProvenLine = "PROVEN";

using WordsByOp = std::map<std::string_view, std::vector<std::string_view>>;

const WordsByOp& reviewedWords() {
  static const WordsByOp kWords = [] {
    WordsByOp found;
    forEachSubjectWord(exceptions::counterparts(), [&](std::string_view op, std::string_view word) {
      found[op].push_back(word);
    });
    std::ranges::sort(found[kProvenLine]);
    return found;
  }();
  return kWords;
}

void addWord(std::string_view word, Counterpart& to) {
  const auto addTo = [&](std::vector<Counterpart::Pair>& pairs, std::string_view mark) {
    const std::size_t at = word.find(mark);
    if (at == std::string_view::npos) return false;
    pairs.push_back({word.substr(0, at), word.substr(at + mark.size())});
    return true;
  };
  if (word.starts_with("->")) {
    to.type = word.substr(2);
  } else if (!addTo(to.neutral, "==") && !addTo(to.fixed, ":=") && !addTo(to.renamed, ">")) {
    addTo(to.tensorSlots, "@");
  }
}

}  // namespace

std::string_view Counterpart::descName(std::string_view pirName) const {
  const auto found = std::ranges::find(renamed, pirName, &Pair::name);
  return found == renamed.end() ? pirName : found->value;
}

Counterpart counterpartOf(std::string_view name) {
  const WordsByOp& reviewed = reviewedWords();
  Counterpart found{.proven = std::ranges::binary_search(reviewed.at(kProvenLine), name)};
  if (const auto own = reviewed.find(name); own != reviewed.end()) {
    for (const std::string_view word : own->second) addWord(word, found);
  }
  // An op that borrows the ProgramDesc op of another has that one's names too.
  const std::string_view key = found.type.empty() ? name : pirNameOf(found.type);
  if (const auto row = findSortedRow(withoutLegend(counterparts::names()), key)) {
    const auto columns = split(*row, '\t');
    if (found.type.empty()) found.type = columns[1];
    for (const std::string_view word : split(columns[3], ' ')) addWord(word, found);
  }
  return found;
}

std::string_view pirNameOf(std::string_view descType) {
  static const auto kNames = [] {
    std::map<std::string_view, std::string_view> names;
    for (const std::string_view row : split(withoutLegend(counterparts::names()), '\n')) {
      if (row.empty()) continue;
      const auto columns = split(row, '\t');
      names.emplace(columns[1], columns[0]);
      for (const std::string_view older : split(columns[2], ' ')) names.emplace(older, columns[0]);
    }
    for (const auto& [name, words] : reviewedWords()) {
      for (const std::string_view word : words) {
        if (word.starts_with("<-")) names[word.substr(2)] = name;
      }
    }
    return names;
  }();
  const auto found = kNames.find(descType);
  return found == kNames.end() ? descType : found->second;
}

std::vector<AttributeDefault> defaultsOf(const Release& release, std::string_view descType) {
  const auto files = counterparts::all();
  const std::string name = fmt::format("defaults-{}.tsv", release.name);
  const auto file = std::ranges::find(files, name, &counterparts::File::name);
  std::vector<AttributeDefault> defaults;
  if (file == files.end()) return defaults;
  std::string_view row = findSortedRow(withoutLegend(file->content), descType).value_or("");
  for (takeUntil(row, '\t'); !row.empty();) {
    std::string_view column = takeUntil(row, '\t');
    const std::string_view attribute = takeUntil(column, ':');
    const AttributeType type = attributeTypeNamed(takeUntil(column, '='));
    defaults.push_back({attribute, type, column});
  }
  return defaults;
}

}  // namespace proglint
