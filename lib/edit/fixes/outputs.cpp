#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <vector>

#include "edit/adapters/spellings.h"
#include "edit/fixes/surgery.h"
#include "ops/traits.h"
#include "semantics/format_rules.h"
#include "semantics/interface.h"
#include "semantics/layers.h"
#include "semantics/storage.h"
#include "support/contains.h"
#include "support/suggest.h"
#include "support/usage_error.h"

namespace proglint {
namespace {

std::string_view withoutSlashes(std::string_view path) {
  while (path.starts_with('/')) path.remove_prefix(1);
  while (path.ends_with('/')) path.remove_suffix(1);
  return path;
}

bool liesIn(const Op& op, std::string_view layer) {
  const std::string_view own = withoutSlashes(layerOf(op));
  return !layer.empty() && own.starts_with(layer) &&
         (own.size() == layer.size() || own[layer.size()] == '/');
}

/// A ProgramDesc sorts its slots by name, so the main one need not come first.
VarId mainResult(const Facts& facts, const Op& op) {
  const OpSchema* schema = facts.schema(op);
  if (schema != nullptr && !schema->outputs.empty()) {
    return op.firstOutput(schema->outputs.front().name);
  }
  return op.writes.empty() ? VarId() : op.writes.front();
}

VarId resultOfLayer(const Facts& facts, std::string_view layer) {
  const auto ops = facts.program.topBlock().ops;
  const auto last = std::find_if(ops.rbegin(), ops.rend(), [&](const Op& op) {
    return !op.is(Trait::Fetch) && liesIn(op, withoutSlashes(layer));
  });
  return last == ops.rend() ? VarId() : mainResult(facts, *last);
}

UsageError nothingCalled(const Program& program, std::string_view name) {
  std::set<std::string_view> known;
  for (const VarId var : program.topBlock().variables) known.insert(program[var].displayName());
  for (const Op& op : program.topBlock().ops) known.insert(layerOf(op));
  const std::vector<std::string_view> names(known.begin(), known.end());
  return UsageError{fmt::format("--fetch: the top block has no variable or layer `{}`{}", name,
                                didYouMean(name, names))};
}

/// A fetch at the end gets what the last op left there.
void requireUnchanged(Facts& facts, VarId var, std::string_view name, bool isLayer) {
  const auto& storage = facts.get<Storage>();
  const bool isNumbered = !formatRules(facts.program).declaresVariables;
  bool written = false;
  for (const Op& op : facts.program.ops) {
    const bool writes = std::ranges::any_of(
        op.writes, [&](VarId other) { return storage.tensor(other) == storage.tensor(var); });
    if (written && writes && (isNumbered ? op.is(Trait::InPlace) : !liesIn(op, name))) {
      throw UsageError(fmt::format("--fetch: a later `{}` overwrites `{}` in place", op.type,
                                   facts.program[var].displayName()));
    }
    written =
        written || (contains(op.writes, var) && (isNumbered || (isLayer && liesIn(op, name))));
  }
}

struct Output {
  VarId var;
  std::string name;
};

Output findOutput(Facts& facts, const std::string& name) {
  const Program& program = facts.program;
  const std::vector<Port>& old = facts.get<Interface>().outputs;
  if (const auto port = std::ranges::find(old, name, &Port::name); port != old.end()) {
    return {port->var, name};
  }
  VarId var = program.findOwn(program.topBlock().id, name);
  const bool isLayer = !var;
  if (isLayer) var = resultOfLayer(facts, name);
  if (!var) throw nothingCalled(program, name);
  if (program[var].type.kind != VarKind::DenseTensor) {
    throw UsageError(fmt::format("--fetch: `{}` is a {}, but an output must be a dense tensor",
                                 name, varKindName(program[var].type.kind)));
  }
  requireUnchanged(facts, var, withoutSlashes(name), isLayer);
  if (const auto port = std::ranges::find(old, var, &Port::var); port != old.end()) {
    return {var, std::string(port->name)};
  }
  if (formatRules(program).declaresVariables) return {var, std::string(program[var].name)};
  std::string label = fmt::format("fetch_{}", program[var].name.substr(1));
  while (program.findOwn(program.topBlock().id, label)) label += '_';
  return {var, label};
}

}  // namespace

void setOutputs(const FixRound& round, std::span<const std::string> names) {
  if (names.empty()) return;
  std::vector<Output> outputs;
  for (const std::string& name : names) {
    Output output = findOutput(round.facts, name);
    if (std::ranges::find(outputs, output.name, &Output::name) != outputs.end()) {
      throw UsageError(fmt::format("--fetch names `{}` twice", output.name));
    }
    outputs.push_back(std::move(output));
  }
  const std::vector<Port>& old = round.facts.get<Interface>().outputs;
  if (std::ranges::equal(old, outputs, {}, &Port::name, &Output::name)) return;
  std::int64_t column = 0;
  for (const auto& [var, name] : outputs) {
    appendFetch(round.editor, var, name, column);
    round.changes.push_back({.kind = FixKind::Outputs,
                             .variable = name,
                             .detail = formatType(round.facts.program[var].type)});
    ++column;
  }
  for (const Port& port : old) round.editor.remove(port.op);
}

}  // namespace proglint
