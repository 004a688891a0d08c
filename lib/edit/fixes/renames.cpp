#include "edit/fixes/renames.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "ops/traits.h"
#include "semantics/def_use.h"
#include "semantics/format_rules.h"
#include "semantics/gradient_pairs.h"
#include "semantics/interface.h"
#include "support/contains.h"
#include "support/text.h"
#include "support/usage_error.h"

namespace proglint {
namespace {

constexpr std::string_view kGradientNameSuffix = "@GRAD";
constexpr std::string_view kExportersOutputPrefix = "save_infer_model/scale_";

using VariablesByName = std::map<std::string_view, std::vector<VarId>, std::less<>>;

UsageError cannotRename(const Rename& rename, std::string_view reason) {
  return UsageError{fmt::format("cannot rename `{}` to `{}`: {}", rename.from, rename.to, reason)};
}

/// The attribute that holds the name which a PIR op gives to a value; null if it has none.
const Attribute* labelAttribute(const Op& op) {
  if (op.is(Trait::Named)) return op.attribute("name");
  if (op.is(Trait::HandsOn)) return op.attribute("output_name");
  return op.attribute("parameter_name");
}

void renameLabels(Editor& editor, std::span<const Rename> renames) {
  std::map<std::string_view, std::string_view> newNames;
  for (const Rename& rename : renames) newNames[rename.from] = rename.to;
  for (const Op& op : editor.program.ops) {
    const Attribute* label = labelAttribute(op);
    if (label == nullptr) continue;
    if (const auto found = newNames.find(label->text().value_or("")); found != newNames.end()) {
      editor.setAttribute(op.id, {label->name, AttributeType::String, found->second});
    }
  }
}

/// `recurrent` and the gradient ops of control flow pair a variable of their block with an outer
/// one by its name.
bool isLinkedByName(const Program& program, const Variable& var) {
  const OpId owner = var.declared() ? program[var.block].owner : OpId();
  return owner && program[owner].is(Trait::Recurrent, Trait::Gradient);
}

/// A sub-block's own variable that shadows one of block 0 is another variable, and keeps its name.
std::vector<VarId> variablesMeant(const Program& program, std::vector<VarId> named) {
  const Variable& first = program[named.front()];
  if (first.block != program.topBlock().id) return named;
  std::erase_if(named, [&](VarId id) {
    const Variable& var = program[id];
    const bool sharesStorage = var.persistable && first.persistable;
    return id != first.id && !sharesStorage && !isLinkedByName(program, var);
  });
  return named;
}

void refuseFixedNames(const Program& program, const Rename& rename, std::span<const VarId> vars) {
  for (const VarId id : vars) {
    const Variable& var = program[id];
    if (var.type.kind == VarKind::FeedList || var.type.kind == VarKind::FetchList) {
      throw cannotRename(rename, "Paddle looks for its list of inputs or outputs by that name");
    }
    if (rename.from.ends_with(kGradientNameSuffix) && isLinkedByName(program, var)) {
      throw cannotRename(rename, "a gradient op derives that name; rename the variable itself");
    }
  }
}

/// Control-flow gradient ops work out a gradient's name from its variable's as they run.
void addGradientRenames(const VariablesByName& byName, std::vector<Rename>& renames) {
  for (std::size_t i = 0; i < renames.size(); ++i) {
    Rename gradient{renames[i].from + std::string(kGradientNameSuffix),
                    renames[i].to + std::string(kGradientNameSuffix)};
    if (byName.contains(gradient.from)) renames.push_back(std::move(gradient));
  }
}

void refuseClashes(std::span<const std::string_view> names, std::span<const Rename> renames) {
  std::set<std::string_view> freed;
  std::set<std::string_view> taken;
  for (const Rename& rename : renames) {
    if (!freed.insert(rename.from).second) throw cannotRename(rename, "it is renamed twice");
  }
  for (const Rename& rename : renames) {
    const bool inUse = std::ranges::binary_search(names, std::string_view(rename.to));
    if ((inUse && !freed.contains(rename.to)) || !taken.insert(rename.to).second) {
      throw cannotRename(rename, "that name is in use");
    }
  }
}

/// The outputs as `paddle.jit.load` returns them after `renames`. It takes one with the exporter's
/// name when it meets the op that writes it, and any other when it meets the fetch.
std::vector<OpId> jitLoadOrder(Facts& facts, std::span<const Rename> renames) {
  std::vector<std::pair<OpId, OpId>> met;
  for (const Port& output : facts.get<Interface>().outputs) {
    const auto rename = std::ranges::find(renames, output.name, &Rename::from);
    const std::string_view name = rename == renames.end() ? output.name : rename->to;
    const auto writers = facts.get<DefUse>().writers(output.var);
    const bool early = name.starts_with(kExportersOutputPrefix) && !writers.empty();
    met.emplace_back(early ? writers.front().op : output.op, output.op);
  }
  std::ranges::sort(met);
  std::vector<OpId> order;
  order.reserve(met.size());
  for (const auto& [when, fetch] : met) order.push_back(fetch);
  return order;
}

void refuseOtherJitOutputs(Facts& facts, std::span<const Rename> renames) {
  const auto& outputs = facts.get<Interface>().outputs;
  if (outputs.empty()) return;
  for (const Rename& rename : renames) {
    if (rename.to.starts_with(kExportersOutputPrefix) &&
        !rename.from.starts_with(kExportersOutputPrefix)) {
      throw cannotRename(
          rename,
          "paddle.jit.load treats such a name as that of an output that the exporter added");
    }
  }
  if (jitLoadOrder(facts, {}) == jitLoadOrder(facts, renames)) return;
  std::vector<std::string_view> left;
  for (const Port& output : outputs) {
    const auto rename = std::ranges::find(renames, output.name, &Rename::from);
    const std::string_view name = rename == renames.end() ? output.name : rename->to;
    if (name.starts_with(kExportersOutputPrefix)) left.push_back(output.name);
  }
  throw UsageError(fmt::format(
      "after the rename, paddle.jit.load would return the outputs in another order, since it puts "
      "those named `{}*` first; {}",
      kExportersOutputPrefix,
      left.empty() ? "keep that prefix in the new names"
                   : fmt::format("give {} another name too", quotedList(left, left.size()))));
}

std::vector<Rename> renameVariables(Facts& facts, Editor& editor, std::span<const Rename> asked) {
  const Program& program = facts.program;
  VariablesByName byName;
  for (const Variable& var : program.variables) {
    if (var.id && !var.supersededBy) byName[var.name].push_back(var.id);
  }
  std::vector<Rename> renames(asked.begin(), asked.end());
  for (const Rename& rename : asked) refuseFixedNames(program, rename, byName.at(rename.from));
  if (!facts.get<GradientPairs>().all.empty()) addGradientRenames(byName, renames);
  refuseClashes(renamableNames(program), renames);
  refuseOtherJitOutputs(facts, renames);
  // Each first takes a name that no file holds, which frees the old one for another.
  std::vector<std::vector<VarId>> meant;
  for (const Rename& rename : renames) {
    meant.push_back(variablesMeant(program, byName.at(rename.from)));
    editor.rename(meant.back(), std::string(1, '\0') + rename.from);
  }
  for (std::size_t i = 0; i < renames.size(); ++i) editor.rename(meant[i], renames[i].to);
  return renames;
}

}  // namespace

Rename parseRename(std::string_view text) {
  const std::size_t sign = text.find('=');
  if (sign == std::string_view::npos || sign == 0 || sign + 1 == text.size()) {
    throw UsageError(fmt::format("--rename takes OLD=NEW, not `{}`", text));
  }
  return {std::string(text.substr(0, sign)), std::string(text.substr(sign + 1))};
}

std::vector<std::string_view> renamableNames(const Program& program) {
  std::vector<std::string_view> names;
  if (!formatRules(program).declaresVariables) {
    for (const Op& op : program.ops) {
      if (const Attribute* label = labelAttribute(op)) names.push_back(label->text().value_or(""));
    }
  } else {
    for (const Variable& var : program.variables) {
      if (var.id) names.push_back(var.name);
    }
  }
  std::ranges::sort(names);
  names.erase(std::ranges::unique(names).begin(), names.end());
  return names;
}

std::vector<Rename> applyRenames(Facts& facts, Editor& editor, std::span<const Rename> renames) {
  if (formatRules(facts.program).declaresVariables) return renameVariables(facts, editor, renames);
  refuseClashes(renamableNames(facts.program), renames);
  renameLabels(editor, renames);
  return {renames.begin(), renames.end()};
}

}  // namespace proglint
