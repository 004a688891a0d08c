#include "edit/export/parameter_info.h"

#include <cstdint>
#include <map>

#include "support/contains.h"

namespace proglint {
namespace {

/// Later protocols add frames, whose lengths would have to change too.
constexpr std::string_view kPickleProtocol2 = "\x80\x02";

/// The opcode BINUNICODE, the length in four bytes, and the text.
std::string pickledText(std::string_view text) {
  std::string pickled = "X";
  for (unsigned shift = 0; shift < 32; shift += 8)
    pickled += static_cast<char>(text.size() >> shift);
  return pickled.append(text);
}

}  // namespace

std::optional<std::string> renameInParameterInfo(std::string_view pickle, const NewNames& names) {
  std::map<std::size_t, const NewNames::value_type*> places;
  for (const auto& entry : names) {
    const auto& [from, to] = entry;
    if (from == to) continue;
    const auto freed = names.find(to);
    const bool isFreed = freed != names.end() && freed->second != to;
    if (!isFreed && hasSubstring(pickle, pickledText(to))) return std::nullopt;
    const std::string key = pickledText(from);
    const std::size_t place = pickle.find(key);
    if (!pickle.starts_with(kPickleProtocol2) || place == std::string_view::npos ||
        place != pickle.rfind(key)) {
      return std::nullopt;
    }
    places[place] = &entry;
  }
  std::string renamed;
  std::size_t copied = 0;
  for (const auto& [place, entry] : places) {
    if (place < copied) return std::nullopt;
    renamed.append(pickle.substr(copied, place - copied)).append(pickledText(entry->second));
    copied = place + pickledText(entry->first).size();
  }
  return renamed.append(pickle.substr(copied));
}

}  // namespace proglint
