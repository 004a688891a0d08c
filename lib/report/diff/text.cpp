#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>

#include "report/diff/diff.h"
#include "rules/context.h"
#include "semantics/format_rules.h"
#include "support/text.h"

namespace proglint {
namespace {

std::string attributeText(const Attribute* attribute) {
  constexpr std::size_t kMostShown = 8;
  if (attribute == nullptr) return "(unset)";
  const AttributeType type = attribute->type;
  const auto head = [](auto all) { return all.first(std::min(all.size(), kMostShown + 1)); };
  std::vector<std::string> items;
  for (const std::int64_t value : head(attribute->integers())) {
    const bool isFlag = type == AttributeType::Bool || type == AttributeType::Bools;
    items.push_back(isFlag ? fmt::to_string(value != 0) : fmt::to_string(value));
  }
  for (const double value : head(attribute->reals())) {
    const bool narrow = type == AttributeType::Float || type == AttributeType::Floats;
    items.push_back(narrow ? fmt::format("{:.7g}", value) : fmt::to_string(value));
  }
  for (const std::string_view value : head(attribute->texts())) {
    items.push_back(fmt::format("\"{}\"", value));
  }
  if (attribute->real() || attribute->text()) return items.front();
  if (items.size() > kMostShown) items.back() = "...";
  return fmt::format("[{}]", fmt::join(items, ", "));
}

std::string exporterText(const Program& program) {
  const std::string version = describeVersion(program);
  return version.empty() ? "not recorded" : version;
}

std::string parameterChangeText(const ParameterChange& change) {
  if (change.kind == "added")
    return fmt::format("{} {}", change.newName, formatType(change.newType));
  if (change.kind == "removed")
    return fmt::format("{} {}", change.oldName, formatType(change.oldType));
  if (change.kind == "renamed")
    return fmt::format("{} is now named {}", change.oldName, change.newName);
  if (change.kind != "values") {
    return fmt::format("{}: {} -> {}", change.newName, formatType(change.oldType),
                       formatType(change.newType));
  }
  const auto& [values, changed, largest] = change.values;
  return fmt::format("{}: {} of {} changed{}", change.newName, changed, counted(values, "value"),
                     largest ? fmt::format(", by up to {:.3g}", *largest) : "");
}

char signOfChange(std::string_view kind) {
  if (kind == "added") return '+';
  return kind == "removed" ? '-' : '~';
}

class DiffPage {
 public:
  DiffPage(const ProgramDiff& diff, bool showAll, const Style& style)
      : diff_(diff), most_(showAll ? std::string::npos : 12), style_(style) {}

  std::string write() && {
    ports();
    sidecars();
    parameters();
    ops();
    attributes();
    frees();
    if (diff_.isEmpty()) out_ += "no change in inputs, outputs, parameters or ops\n";
    figures();
    if (diff_.parameters.valuesUnread)
      remark("parameter values were not compared; that needs the weights of both sides");
    if (diff_.acrossFormats) {
      remark(
          "the formats differ, so constants, connections between ops and frees were not compared, "
          "and some ops may differ only in name");
    }
    return std::move(out_);
  }

 private:
  void heading(std::string_view title,
               const std::vector<std::pair<std::size_t, std::string_view>>& counts) {
    std::vector<std::string> parts;
    for (const auto& [count, what] : counts) {
      if (count > 0) parts.push_back(fmt::format("{} {}", count, what));
    }
    if (parts.empty()) return;
    out_ += fmt::format("{}: {}\n", style_.paint(style_.bold, title), fmt::join(parts, ", "));
  }

  void line(char sign, std::string_view text) {
    std::string wrapped{' ', ' ', sign, ' '};
    appendWrapped(wrapped, text, 6);
    wrapped.pop_back();
    out_ += sign == '~' ? wrapped : style_.paint(sign == '+' ? style_.green : style_.red, wrapped);
    out_ += '\n';
  }

  template <class Item, class WriteLine>
  void lines(const std::vector<Item>& all, WriteLine writeLine) {
    const std::size_t shown = all.size() - 1 == most_ ? all.size() : std::min(all.size(), most_);
    for (const Item& item : std::span(all).first(shown)) writeLine(item);
    if (shown < all.size())
      out_ += fmt::format("    ... {} more; --all lists them\n", all.size() - shown);
  }

  void remark(std::string_view text) { appendWrapped(out_ += "note: ", text, 6); }

  /// "relu (op 3)"
  static std::string opText(const Program& program, OpId id) {
    if (!id) return "never";
    const Op& op = program[id];
    return fmt::format(
        "{} ({})", op.type,
        program.blocks.size() == 1 ? fmt::format("op {}", op.index) : formatPlace(placeOf(op)));
  }

  static std::string_view variableText(const Program& program, VarId var) {
    return var ? program[var].displayName() : "nothing";
  }

  void ports() {
    const auto breaking =
        static_cast<std::size_t>(std::ranges::count(diff_.ports, true, &InterfaceChange::breaking));
    heading("interface", {{breaking, "breaking"}, {diff_.ports.size() - breaking, "compatible"}});
    lines(diff_.ports,
          [&](const InterfaceChange& one) { line(signOfChange(one.kind), one.message); });
  }

  void sidecars() {
    const auto breaking = static_cast<std::size_t>(
        std::ranges::count(diff_.sidecars, true, &SidecarChange::breaking));
    heading("sidecars", {{breaking, "breaking"}, {diff_.sidecars.size() - breaking, "other"}});
    lines(diff_.sidecars,
          [&](const SidecarChange& one) { line(signOfChange(one.kind), one.message); });
  }

  void parameters() {
    std::vector<std::pair<std::size_t, std::string_view>> counts;
    std::vector<std::vector<ParameterChange>> groups;
    for (const std::string_view kind :
         {"removed", "added", "reshaped", "retyped", "renamed", "values"}) {
      std::ranges::copy_if(diff_.parameters.all, std::back_inserter(groups.emplace_back()),
                           [&](const ParameterChange& one) { return one.kind == kind; });
      counts.emplace_back(groups.back().size(), kind == "values" ? "with new values" : kind);
    }
    heading("parameters", counts);
    for (const auto& group : groups) {
      lines(group, [&](const ParameterChange& one) {
        line(signOfChange(one.kind), parameterChangeText(one));
      });
    }
  }

  /// One by one if they are few, and else by type.
  void opList(char sign, const Program& program, const std::vector<OpId>& all) {
    if (all.size() <= most_) return lines(all, [&](OpId op) { line(sign, opText(program, op)); });
    std::vector<std::pair<OpId, std::size_t>> types(program.opTypes.size());
    for (const OpId op : all) {
      auto& [first, count] = types[program[op].typeIndex];
      if (count++ == 0) first = op;
    }
    std::erase_if(types, [](const auto& type) { return type.second == 0; });
    std::ranges::stable_sort(types, std::greater(), [](const auto& type) { return type.second; });
    lines(types, [&](const auto& type) {
      line(sign, opText(program, type.first) + moreOps(type.second));
    });
  }

  static std::string moreOps(std::size_t count) {
    return count == 1 ? "" : fmt::format(" and {} more", count - 1);
  }

  void ops() {
    const OpChanges& changes = diff_.ops;
    heading("ops", {{changes.removed.size(), "removed"},
                    {changes.added.size(), "added"},
                    {changes.rewirings.size(),
                     changes.rewirings.size() == 1 ? "input rewired" : "inputs rewired"},
                    {changes.relocated.size(), "in another block"}});
    opList('-', diff_.before, changes.removed);
    opList('+', diff_.after, changes.added);
    lines(changes.rewirings, [&](const Rewiring& one) {
      line('~', fmt::format("{}, input {}: {} -> {}", opText(diff_.after, one.ops.after), one.slot,
                            variableText(diff_.before, one.before),
                            variableText(diff_.after, one.after)));
    });
    lines(changes.relocated, [&](OpPair one) {
      line('~', fmt::format("{} was in block {}", opText(diff_.after, one.after),
                            diff_.before[one.before].block.index()));
    });
  }

  /// A new release changes one attribute on every op of a type, so equal changes share a line.
  void attributes() {
    struct Group {
      const AttributeChange* first;
      std::string text;
      std::size_t count;
    };
    std::vector<Group> groups;
    std::map<std::pair<std::uint32_t, std::string>, std::size_t> places;
    for (const AttributeChange& one : diff_.ops.attributes) {
      std::string text =
          fmt::format("{} {} -> {}", one.name, attributeText(one.before), attributeText(one.after));
      const auto [place, isNew] =
          places.try_emplace({diff_.after[one.ops.after].typeIndex, text}, groups.size());
      if (isNew) groups.push_back({&one, std::move(text), 0});
      ++groups[place->second].count;
    }
    // A value that changed says more than an attribute that came or went.
    std::ranges::stable_partition(groups, [](const Group& group) {
      return group.first->before != nullptr && group.first->after != nullptr;
    });
    heading("attributes", {{diff_.ops.attributes.size(), "changed"}});
    lines(groups, [&](const Group& group) {
      line('~', fmt::format("{}{}: {}", opText(diff_.after, group.first->ops.after),
                            moreOps(group.count), group.text));
    });
  }

  void frees() {
    heading("frees", {{diff_.ops.frees.size(), "moved"}});
    lines(diff_.ops.frees, [&](const MovedFree& one) {
      line('~',
           fmt::format("{}: {} -> {}", variableText(diff_.after, one.after),
                       opText(diff_.before, one.ops.before), opText(diff_.after, one.ops.after)));
    });
  }

  void figure(std::string_view title, std::string_view before, std::string_view after) {
    appendWrapped(out_, fmt::format("{}: {} -> {}", title, before, after), 2);
  }

  void size(std::string_view title, std::optional<std::int64_t> before,
            std::optional<std::int64_t> after) {
    if (before == after) return;
    const std::string step = before && after ? fmt::format(" ({}{})", *after > *before ? '+' : '-',
                                                           formatBytes(std::abs(*after - *before)))
                                             : "";
    figure(title, before ? formatBytes(*before) : "unknown",
           (after ? formatBytes(*after) : "unknown") + step);
  }

  void figures() {
    const std::string oldExporter = exporterText(diff_.before);
    const std::string newExporter = exporterText(diff_.after);
    if (oldExporter != newExporter) figure("exporter", oldExporter, newExporter);
    size("file size", diff_.before.fileBytes, diff_.after.fileBytes);
    size("parameter size", diff_.oldFigures.parameterBytes, diff_.newFigures.parameterBytes);
    size("peak memory", diff_.oldFigures.peakBytes, diff_.newFigures.peakBytes);
  }

  const ProgramDiff& diff_;
  std::size_t most_;
  const Style& style_;
  std::string out_;
};

}  // namespace

std::string diffHeading(const DiffNames& names, const Style& style) {
  const auto named = [&](std::string_view mark, const std::string& name) {
    return style.paint(style.bold,
                       fmt::format("{} {}", mark, name.empty() ? "(none)" : printable(name)));
  };
  return named("---", names.before) + "\n" + named("+++", names.after) + "\n";
}

std::string diffText(const ProgramDiff& diff, bool showAll, const Style& style) {
  return DiffPage(diff, showAll, style).write();
}

}  // namespace proglint
