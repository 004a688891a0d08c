#include "config/config.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>
#include <utility>

#include "analysis/memory/budget.h"
#include "compare/saved_interface.h"
#include "config/toml.h"
#include "ops/release.h"
#include "support/contains.h"
#include "support/files.h"
#include "support/suggest.h"
#include "support/text.h"
#include "support/usage_error.h"
#include "targets/target.h"

namespace proglint {
namespace {

constexpr std::int64_t kConfigVersion = 1;
constexpr std::size_t kMaxConfigBytes = std::size_t{1} << 20U;
/// Each dot of a key is a level of toml++'s recursion.
constexpr std::ptrdiff_t kMaxDotsInALine = 1000;

using Node = toml::node;

/// A table of the config. Asking for a key makes it a known one.
class ConfigTable {
 public:
  ConfigTable(const std::filesystem::path& file, const toml::table& table)
      : file_(file), table_(table) {}

  [[noreturn]] void refuse(const toml::source_region& where, std::string_view problem) const {
    throw UsageError(fmt::format("{}:{}: {}", fromPath(file_), where.begin.line, problem));
  }
  [[noreturn]] void refuse(std::string_view problem) const { refuse(table_.source(), problem); }

  const Node* find(std::string_view key) {
    known_.push_back(key);
    return table_.get(key);
  }

  void refuseUnknownKeys(std::string_view where) const {
    for (const auto& [key, value] : table_) {
      if (contains(known_, key.str())) continue;
      std::string respelled(key.str());
      std::ranges::replace(respelled, '_', '-');
      const std::string hint = didYouMean(respelled, known_);
      refuse(
          key.source(),
          fmt::format("unknown key `{}`{}{}", key.str(), where,
                      hint.empty() ? "; the keys are " + quotedList(known_, known_.size()) : hint));
    }
  }

  /// `convert` takes the text of a string, and may throw UsageError.
  template <class Convert>
  auto fromText(const Node& node, std::string_view key, Convert convert) const {
    const auto* text = node.as_string();
    if (text == nullptr || text->get().empty()) {
      refuse(node.source(), fmt::format("`{}` needs a text in quotes that is not empty", key));
    }
    try {
      return convert(text->get());
    } catch (const UsageError& error) {
      refuse(node.source(), error.what());
    }
  }

  template <class Convert>
  auto one(std::string_view key, Convert convert) {
    const Node* node = find(key);
    return node != nullptr ? std::optional(fromText(*node, key, convert)) : std::nullopt;
  }

  /// A single string stands for a list of one.
  template <class Convert>
  auto list(std::string_view key, Convert convert) {
    std::optional<std::vector<decltype(convert(std::string()))>> values;
    const Node* node = find(key);
    if (node == nullptr) return values;
    values.emplace();
    if (!node->is_array()) {
      values->push_back(fromText(*node, key, convert));
      return values;
    }
    for (const Node& element : *node->as_array())
      values->push_back(fromText(element, key, convert));
    return values;
  }

  template <class Convert>
  auto listOrEmpty(std::string_view key, Convert convert) {
    auto values = list(key, convert);
    if (!values) values.emplace();
    return std::move(*values);
  }

  [[nodiscard]] std::int64_t number(const Node& node, std::string_view key,
                                    std::int64_t least) const {
    const auto value = node.value_exact<std::int64_t>();
    if (!value || *value < least) {
      refuse(node.source(), fmt::format("`{}` needs whole numbers of at least {}", key, least));
    }
    return *value;
  }

  const toml::table* table(std::string_view key) {
    const Node* node = find(key);
    if (node == nullptr || node->is_table()) return node != nullptr ? node->as_table() : nullptr;
    refuse(node->source(), fmt::format("`{0}` is a table: write [{0}]", key));
  }

  std::vector<ConfigTable> tables(std::string_view key) {
    std::vector<ConfigTable> found;
    const Node* node = find(key);
    if (node == nullptr || (node->is_array() && node->as_array()->empty())) return found;
    if (!node->is_array_of_tables()) {
      refuse(node->source(), fmt::format("`{0}` is a list of tables: write [[{0}]]", key));
    }
    for (const Node& element : *node->as_array()) found.emplace_back(file_, *element.as_table());
    return found;
  }

  [[nodiscard]] std::string besideConfig(std::string path) const {
    std::ranges::replace(path, '\\', '/');
    return fromPath((file_.parent_path() / toPath(path)).lexically_normal());
  }

  [[nodiscard]] std::int64_t line() const { return table_.source().begin.line; }

 private:
  const std::filesystem::path& file_;
  const toml::table& table_;
  std::vector<std::string_view> known_;
};

std::string toText(const std::string& text) { return text; }
RuleSelector toSelector(const std::string& name) { return RuleSelector(name); }
PathPattern toPattern(const std::string& text) { return PathPattern(text); }

Severity toSeverity(const std::string& name) {
  if (const auto severity = severityNamed(name)) return *severity;
  throw UsageError(fmt::format("`{}` is not a severity; use error, warning or note", name));
}

const Release* toRelease(const std::string& name) {
  if (const Release* release = findRelease(name)) return release;
  throw UsageError(fmt::format(R"(`paddle` must be "{}", not `{}`)",
                               fmt::join(releaseNames(), R"(" or ")"), name));
}

void readSeverities(ConfigTable& table, SettingsLayer& layer) {
  const toml::table* severities = table.table("severity");
  if (severities == nullptr) return;
  for (const auto& [key, value] : *severities) {
    const std::string_view name = key.str();
    layer.severities.push_back(table.fromText(value, name, [&](const std::string& severity) {
      RuleSelector selector(name);
      return std::pair(std::move(selector), toSeverity(severity));
    }));
  }
}

void readMemoryKeys(ConfigTable& table, SettingsLayer& layer) {
  if (const Node* batch = table.find("batch")) layer.batch = table.number(*batch, "batch", 1);
  if (const Node* budget = table.find("budget")) {
    layer.budget = budget->is_number() ? table.number(*budget, "budget", 0)
                                       : table.fromText(*budget, "budget", parseBudget);
  }
  layer.budgetFor = table.one("budget-for", parseBudgetFigure);
  if (const Node* iterations = table.find("max-iterations"))
    layer.maxIterations = table.number(*iterations, "max-iterations", 1);
  if (const Node* size = table.find("max-dim")) layer.maxDim = table.number(*size, "max-dim", 1);
  const toml::table* shapes = table.table("shapes");
  if (shapes == nullptr) return;
  layer.shapes.emplace();
  for (const auto& [name, dims] : *shapes) {
    if (!dims.is_array()) {
      table.refuse(name.source(),
                   R"(a shape is a list, and a name with a dot needs quotes: "x.0" = [1, 3])");
    }
    auto& shape = (*layer.shapes)[std::string(name.str())];
    for (const Node& dim : *dims.as_array()) shape.push_back(table.number(dim, name.str(), 0));
  }
}

SettingsLayer readLayer(ConfigTable& table) {
  const auto toFile = [&](const std::string& path) { return table.besideConfig(path); };
  const auto toTarget = [&](const std::string& text) {
    return std::make_shared<const Target>(
        parseTarget(namesOpList(text) ? table.besideConfig(text) : text));
  };
  SettingsLayer layer;
  layer.select = table.list("select", toSelector);
  layer.extendSelect = table.listOrEmpty("extend-select", toSelector);
  layer.ignore = table.listOrEmpty("ignore", toSelector);
  layer.require = table.list("require", toSelector);
  readSeverities(table, layer);
  layer.failOn = table.one("fail-on", toSeverity);
  layer.release = table.one("paddle", toRelease).value_or(nullptr);
  layer.baselineFile = table.one("baseline", toFile);
  layer.customOps = table.list("custom-ops", toText);
  layer.deniedOps = table.list("denied-ops", toText);
  layer.targets = table.list("targets", toTarget);
  if (const auto file = table.one("interface", toFile))
    layer.savedInterface = std::make_shared<SavedInterface>(*file);
  readMemoryKeys(table, layer);
  return layer;
}

Override readOverride(ConfigTable& table) {
  Override read{table.listOrEmpty("paths", toPattern), readLayer(table)};
  table.refuseUnknownKeys(" in [[overrides]]");
  if (read.paths.empty()) table.refuse("an override needs `paths`");
  return read;
}

Suppression readSuppression(ConfigTable& table) {
  Suppression read{.line = table.line()};
  auto selectors = table.listOrEmpty("rules", toSelector);
  read.namesRules = !selectors.empty();
  if (selectors.empty()) selectors.emplace_back("all");
  for (const RuleSelector& selector : selectors) {
    const auto rules = selector.silenceable();
    read.rules.insert(read.rules.end(), rules.begin(), rules.end());
  }
  read.paths = table.listOrEmpty("paths", toPattern);
  read.opTypes = table.listOrEmpty("op-types", toText);
  read.variables = table.listOrEmpty("variables", toText);
  read.reason = table.one("reason", toText).value_or("");
  table.refuseUnknownKeys(" in [[suppressions]]");
  if (read.reason.find_first_not_of(" \t\r\n") == std::string::npos) {
    table.refuse("a suppression needs a `reason`");
  }
  if (!read.namesRules && read.paths.empty() && read.opTypes.empty() && read.variables.empty()) {
    table.refuse("a suppression needs `rules`, `paths`, `op-types` or `variables`");
  }
  return read;
}

/// `placed` holds the rings and ranks of the groups before it.
RingMembers readGroup(ConfigTable& table, std::set<std::pair<std::int64_t, std::int64_t>>& placed) {
  const Node* ring = table.find("ring");
  const Node* ranks = table.find("ranks");
  table.refuseUnknownKeys(" in [[groups]]");
  if (ring == nullptr || ranks == nullptr || !ranks->is_array() || ranks->as_array()->empty())
    table.refuse("a group needs a `ring` and a list of `ranks`");
  RingMembers read{table.number(*ring, "ring", 0)};
  for (const Node& node : *ranks->as_array()) {
    const std::int64_t rank = read.ranks.emplace_back(table.number(node, "ranks", 0));
    if (!placed.emplace(read.ring, rank).second)
      table.refuse(node.source(), fmt::format("rank {} is on ring {} twice", rank, read.ring));
  }
  return read;
}

toml::table parseToml(const std::filesystem::path& file) {
  const std::string text = readFile(file, kMaxConfigBytes + 1);
  const std::string name = fromPath(file);
  if (text.size() > kMaxConfigBytes) throw UsageError(name + ": a config may have at most 1 MiB");
  std::size_t number = 0;
  for (const std::string_view line : split(text, '\n')) {
    ++number;
    if (std::ranges::count(line, '.') <= kMaxDotsInALine) continue;
    throw UsageError(
        fmt::format("{}:{}: a line may have at most {} dots", name, number, kMaxDotsInALine));
  }
  try {
    return toml::parse(text);
  } catch (const toml::parse_error& error) {
    throw UsageError(fmt::format("{}:{}: not valid TOML in UTF-8: {}", name,
                                 error.source().begin.line, error.description()));
  }
}

}  // namespace

Config readConfig(const std::filesystem::path& file) {
  const toml::table document = parseToml(file);
  ConfigTable top(file, document);
  const Node* version = top.find("version");
  if (version != nullptr && top.number(*version, "version", 1) > kConfigVersion) {
    top.refuse(version->source(),
               fmt::format("this proglint reads configs up to version {}; install a newer one",
                           kConfigVersion));
  }
  Config config{.file = fromPath(file), .top = readLayer(top)};
  config.exclude = top.listOrEmpty("exclude", toPattern);
  for (ConfigTable& table : top.tables("overrides"))
    config.overrides.push_back(readOverride(table));
  for (ConfigTable& table : top.tables("suppressions")) {
    config.suppressions.push_back(readSuppression(table));
  }
  std::set<std::pair<std::int64_t, std::int64_t>> placed;
  for (ConfigTable& table : top.tables("groups")) config.groups.push_back(readGroup(table, placed));
  top.refuseUnknownKeys("");
  return config;
}

}  // namespace proglint
