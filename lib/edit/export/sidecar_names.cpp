#include "edit/export/sidecar_names.h"

#include <algorithm>
#include <cctype>
#include <functional>
#include <nlohmann/json.hpp>
#include <optional>

#include "support/contains.h"
#include "support/text.h"

namespace proglint {
namespace {

constexpr std::string_view kBetweenWords = " \t\r\n:,{}[]";
constexpr std::size_t kNone = std::string_view::npos;

struct Word {
  /// Without quotes.
  std::string_view text;
  /// A colon follows.
  bool isKey = false;
};

/// `line` with each word that `replace` has something for replaced, up to a comment.
std::string replaceWords(std::string_view line,
                         const std::function<std::optional<std::string>(const Word&)>& replace) {
  std::string out;
  std::size_t copied = 0;
  for (std::size_t at = line.find_first_not_of(kBetweenWords); at != kNone && line[at] != '#';
       at = line.find_first_not_of(kBetweenWords, copied)) {
    const std::size_t quote =
        line[at] == '"' || line[at] == '\'' ? line.find(line[at], at + 1) : kNone;
    const std::size_t end =
        quote != kNone ? quote + 1 : std::min(line.find_first_of(kBetweenWords, at), line.size());
    const std::string_view spelt = line.substr(at, end - at);
    const std::size_t next = line.find_first_not_of(" \t", end);
    const Word word{quote != kNone ? spelt.substr(1, spelt.size() - 2) : spelt,
                    next != kNone && line[next] == ':'};
    out.append(line.substr(copied, at - copied)).append(replace(word).value_or(std::string(spelt)));
    copied = end;
  }
  return out.append(line.substr(copied));
}

std::string replaceLines(std::string_view text,
                         const std::function<std::string(std::string_view)>& replace) {
  std::string out;
  while (!text.empty()) {
    const std::size_t length = std::min(text.find('\n'), text.size() - 1) + 1;
    out += replace(text.substr(0, length));
    text.remove_prefix(length);
  }
  return out;
}

/// Bare, a name could read as a number, a boolean or null. A JSON string is one in YAML too.
std::string yamlString(const std::string& name) {
  const auto isPlain = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_' || c == '.'; };
  std::string lower = name;
  for (char& c : lower) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  if (std::ranges::all_of(name, isPlain) && lower.front() >= 'a' &&
      !isOneOf(lower, {"yes", "no", "on", "off", "true", "false", "null"})) {
    return name;
  }
  return nlohmann::json(name).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

}  // namespace

RenamedKeys renameShapeKeys(std::string_view yaml, const NewNames& ports) {
  RenamedKeys renamed;
  // The indent of the line that opened the shapes, while they last.
  std::size_t opening = kNone;
  renamed.text = replaceLines(yaml, [&](std::string_view line) {
    const std::size_t indent = line.find_first_not_of(" \t\r\n");
    if (indent != kNone && line[indent] != '#' && indent <= opening) opening = kNone;
    return replaceWords(line, [&](const Word& word) -> std::optional<std::string> {
      if (word.isKey && word.text.ends_with("dynamic_shapes")) opening = indent;
      const auto port = ports.find(word.text);
      if (!word.isKey || opening == kNone || port == ports.end()) return std::nullopt;
      if (!port->second.empty()) return yamlString(port->second);
      renamed.lostPort = port->first;
      return std::nullopt;
    });
  });
  return renamed;
}

std::string renameFileValues(std::string_view yaml, const NewNames& files) {
  return replaceLines(yaml, [&](std::string_view line) {
    return replaceWords(line, [&](const Word& word) -> std::optional<std::string> {
      const auto file = files.find(word.text);
      if (word.isKey || file == files.end() || file->first == file->second) return std::nullopt;
      return yamlString(file->second);
    });
  });
}

std::string findLostPort(std::string_view config, const NewNames& ports) {
  const auto isLost = [&](std::string_view name) {
    return ports.contains(name) &&
           std::ranges::none_of(ports, [&](const auto& port) { return port.second == name; });
  };
  for (const auto& [name, newName] : ports) {
    // In the binary form the name is field 1, after its length.
    const std::string field = std::string{'\n', static_cast<char>(name.size())} + name;
    if (isLost(name) && config.starts_with('\n') && hasSubstring(config, field + '\x12'))
      return name;
  }
  std::string lost;
  bool followsName = false;
  for (const std::string_view line : split(config, '\n')) {
    replaceWords(line, [&](const Word& word) -> std::optional<std::string> {
      if (followsName && isLost(word.text)) lost = word.text;
      followsName = word.isKey && word.text == "name";
      return std::nullopt;
    });
  }
  return lost;
}

}  // namespace proglint
