#include "compare/sidecar_changes.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>

#include "analysis/sidecars/sidecars.h"
#include "support/contains.h"
#include "support/text.h"

namespace proglint {
namespace {

using NodeKind = DocumentNode::Kind;

bool holdsNoMap(const DocumentNode& node) {
  return node.kind != NodeKind::Map && std::ranges::all_of(node.items(), holdsNoMap);
}

// NOLINTNEXTLINE(misc-no-recursion): the readers limit the depth.
std::string valueText(const DocumentNode& node) {
  if (node.kind == NodeKind::Null) return "null";
  if (node.kind == NodeKind::Map) return "{...}";
  if (node.kind != NodeKind::List) return node.text;
  std::vector<std::string> items;
  for (const DocumentNode& item : node.items()) items.push_back(valueText(item));
  return fmt::format("[{}]", fmt::join(items, ", "));
}

std::string shortened(std::string text) {
  constexpr std::size_t kLongest = 60;
  if (text.size() <= kLongest) return text;
  std::size_t end = kLongest;
  while (end > 0 && (static_cast<unsigned char>(text[end]) & 0xC0U) == 0x80U) --end;
  return text.replace(end, std::string::npos, "...");
}

class SidecarComparison {
 public:
  SidecarComparison(const Sidecar& before, const Sidecar& after,
                    std::vector<SidecarChange>& changes)
      : before_(before), after_(after), changes_(changes) {}

  void run() {
    if (!before_.parsed || !after_.parsed) {
      return add(0, "unreadable", before_.parsed,
                 fmt::format("the {} file cannot be read, so it was not compared",
                             after_.parsed ? "old" : "new"));
    }
    if (before_.labels && after_.labels) compareLabels(*before_.labels, *after_.labels);
    comparePorts("input", before_.inputs, after_.inputs);
    comparePorts("output", before_.outputs, after_.outputs);
    compareValues("", before_.document, after_.document);
  }

 private:
  void add(std::int64_t line, std::string_view kind, bool breaking, std::string_view what) {
    changes_.push_back(
        {after_.file.path, line, kind, breaking, fmt::format("{}: {}", after_.name(), what)});
  }

  void compareLabels(const LabelList& older, const LabelList& newer) {
    const auto& [key, line] = newer.key;
    const auto [was, is] = std::ranges::mismatch(older.labels, newer.labels);
    if (was == older.labels.end()) {
      if (is != newer.labels.end())
        add(line, "labels", false,
            fmt::format(
                "{} has {} at its end", key,
                counted(newer.labels.size() - older.labels.size(), "more entry", "more entries")));
      return;
    }
    const auto index = was - older.labels.begin();
    if (is == newer.labels.end())
      return add(line, "labels", true,
                 fmt::format("{} no longer has `{}` or the entries after it", key, *was));
    const auto moved = std::ranges::find(newer.labels, *was);
    add(line, "labels", true,
        moved == newer.labels.end()
            ? fmt::format("entry {} of {} was `{}`, and is now `{}`", index, key, *was, *is)
            : fmt::format("the order of {} changed: `{}` moved from {} to {}", key, *was, index,
                          moved - newer.labels.begin()));
  }

  /// Clients know a port by its alias.
  void comparePorts(std::string_view side, const std::vector<ServedPort>& older,
                    const std::vector<ServedPort>& newer) {
    std::map<std::string_view, const ServedPort*> unmatched;
    std::map<std::string_view, const ServedPort*> byName;
    for (const ServedPort& port : newer) unmatched[port.alias] = byName[port.name.text] = &port;
    for (const ServedPort& was : older) {
      const auto found = unmatched.extract(was.alias);
      if (found.empty()) {
        add(0, "port", true, fmt::format("the {} `{}` was removed", side, was.alias));
        continue;
      }
      const ServedPort& is = *found.mapped();
      if (is.name.text != was.name.text) {
        // If the old tensor is still there, the alias has gone to another.
        add(is.name.line, "port", byName.contains(was.name.text),
            fmt::format("the {} `{}` was `{}`, and is now `{}`", side, is.alias, was.name.text,
                        is.name.text));
      }
      if (is.dataType != was.dataType) {
        add(is.typeKey.line, "port", true,
            fmt::format("the {} `{}` was {}, and is now {}", side, is.alias,
                        dataTypeName(was.dataType), dataTypeName(is.dataType)));
      }
      if (was.dims && is.dims && was.dims != is.dims) {
        const bool widens = std::ranges::equal(
            *was.dims, *is.dims,
            [](std::int64_t one, std::int64_t other) { return other < 0 || one == other; });
        add(is.dimsLine, "port", !widens,
            fmt::format("the {} `{}` was {}, and is now {}", side, is.alias, formatDims(*was.dims),
                        formatDims(*is.dims)));
      }
    }
    for (const auto& [alias, port] : unmatched)
      add(port->name.line, "port", side == "input",
          fmt::format("the {} `{}` was added", side, alias));
  }

  [[nodiscard]] bool isComparedElsewhere(std::string_view key) const {
    if (after_.server != Server::None && isOneOf(key, {"feed_var", "fetch_var", "input", "output"}))
      return true;
    return before_.labels && after_.labels && key == after_.labels->key.text;
  }

  // NOLINTNEXTLINE(misc-no-recursion): the readers limit the depth.
  void compareValues(const std::string& path, const DocumentNode& was, const DocumentNode& is) {
    if (was.kind == NodeKind::Map && is.kind == NodeKind::Map) {
      static const DocumentNode kAbsent;
      std::map<std::string_view, std::pair<const DocumentNode*, const DocumentNode*>> entries;
      for (const DocumentNode& entry : was.items()) entries[entry.key] = {&entry, &kAbsent};
      for (const DocumentNode& entry : is.items())
        entries.try_emplace(entry.key, &kAbsent, &kAbsent).first->second.second = &entry;
      for (const auto& [key, sides] : entries) {
        if (!isComparedElsewhere(key))
          compareValues(
              fmt::format("{}{}{}", path, path.empty() ? "" : ".", shortened(std::string(key))),
              *sides.first, *sides.second);
      }
    } else if (was.kind == NodeKind::List && is.kind == NodeKind::List &&
               was.items().size() == is.items().size() && !holdsNoMap(is)) {
      for (std::size_t index = 0; index < is.items().size(); ++index)
        compareValues(fmt::format("{}[{}]", path, index), was.items()[index], is.items()[index]);
    } else if (was.exists() != is.exists() || valueText(was) != valueText(is)) {
      const auto shown = [](const DocumentNode& node) {
        return node.exists() ? shortened(valueText(node)) : "(unset)";
      };
      add(is.line, "value", false,
          fmt::format("{}: {} -> {}", path.empty() ? "all" : path, shown(was), shown(is)));
    }
  }

  const Sidecar& before_;
  const Sidecar& after_;
  std::vector<SidecarChange>& changes_;
};

const Sidecar* sameKindIn(Facts& facts, const Sidecar& sidecar) {
  const auto& all = facts.get<Sidecars>().all;
  const auto found =
      std::ranges::find_if(all, [&](const Sidecar& one) { return one.name() == sidecar.name(); });
  return found == all.end() ? nullptr : &*found;
}

}  // namespace

std::vector<SidecarChange> compareSidecars(Facts& before, Facts& after) {
  std::vector<SidecarChange> changes;
  // It only repeats the names of the parameters.
  const auto isCompared = [](const Sidecar& one) {
    return one.file.kind != SidecarFile::Kind::ParameterInfo;
  };
  for (const Sidecar& older : before.get<Sidecars>().all) {
    if (!isCompared(older)) continue;
    if (const Sidecar* newer = sameKindIn(after, older)) {
      if (newer->file.path != older.file.path) SidecarComparison(older, *newer, changes).run();
    } else {
      changes.push_back(
          {older.file.path, 0, "removed", false, older.name() + " is only on the old side"});
    }
  }
  for (const Sidecar& newer : after.get<Sidecars>().all) {
    if (isCompared(newer) && sameKindIn(before, newer) == nullptr)
      changes.push_back(
          {newer.file.path, 0, "added", false, newer.name() + " is only on the new side"});
  }
  return changes;
}

}  // namespace proglint
