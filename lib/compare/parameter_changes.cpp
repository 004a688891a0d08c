#include "compare/parameter_changes.h"

#include <algorithm>

namespace proglint {
namespace {

/// One side's parameters, with their data if it is at hand.
class ParameterSide {
 public:
  explicit ParameterSide(Facts& facts)
      : parameters(facts.get<Parameters>()),
        program_(facts.program),
        weights_(facts.get<Weights>()) {}

  /// Null unless it can be trusted to be this parameter's.
  [[nodiscard]] const StoredParameter* stored(const Parameter& parameter) const {
    const auto& all = weights_.stored;
    const auto found = std::ranges::lower_bound(
        all, parameter.name, {}, [](const StoredParameter& one) { return one.parameter.name; });
    const bool usable = found != all.end() && found->parameter.name == parameter.name &&
                        found->isReadable() && (complete_ || !weights_.isCombined());
    return usable ? &*found : nullptr;
  }

  [[nodiscard]] const Type& declared(const Parameter& parameter) const {
    return program_[parameter.var].type;
  }

  WeightsReader& readerOf(const StoredParameter& one) {
    if (!reader_ || !weights_.isCombined())
      return reader_.emplace(weights_.fileOf(one), weights_.archive);
    return *reader_;
  }

  const Parameters& parameters;

 private:
  const Program& program_;
  const Weights& weights_;
  bool complete_ = weights_.areComplete();
  std::optional<WeightsReader> reader_;
};

/// Appends what differs between the two types, and returns whether anything does.
bool noteTypeChange(ParameterChange change, std::vector<ParameterChange>& changes) {
  const bool reshaped = !std::ranges::equal(change.oldType.dims, change.newType.dims);
  if (!reshaped && change.oldType.dataType == change.newType.dataType) return false;
  change.kind = reshaped ? "reshaped" : "retyped";
  changes.push_back(change);
  return true;
}

/// Returns false if the values could have been compared, but for want of the weights.
bool compareParameter(ParameterSide& before, const Parameter& was, ParameterSide& after,
                      const Parameter& is, std::vector<ParameterChange>& changes) {
  ParameterChange change{"renamed", was.name, is.name, before.declared(was), after.declared(is)};
  if (was.name != is.name) changes.push_back(change);
  if (noteTypeChange(change, changes)) return true;
  const StoredParameter* older = before.stored(was);
  const StoredParameter* newer = after.stored(is);
  if (older == nullptr || newer == nullptr) return false;
  change.oldType = older->record.type();
  change.newType = newer->record.type();
  if (noteTypeChange(change, changes)) return true;
  change.kind = "values";
  change.values =
      compareValues(before.readerOf(*older), older->record, after.readerOf(*newer), newer->record);
  if (change.values.changed > 0) changes.push_back(change);
  return true;
}

}  // namespace

ParameterChanges::ParameterChanges(Facts& before, Facts& after, const OpAlignment& alignment) {
  ParameterSide older(before);
  ParameterSide newer(after);
  if (!alignment.before.ground.sameNames) pairByReaders(alignment);
  for (const Parameter& was : older.parameters.all) {
    if (newer.parameters.find(was.name) != nullptr) pair(was.name, was.name);
    if (const Parameter* is = newer.parameters.find(currentName(was.name))) {
      valuesUnread = !compareParameter(older, was, newer, *is, all) || valuesUnread;
    } else {
      all.push_back({.kind = "removed", .oldName = was.name, .oldType = older.declared(was)});
    }
  }
  for (const Parameter& is : newer.parameters.all) {
    if (taken_.contains(is.name)) continue;
    all.push_back({.kind = "added", .newName = is.name, .newType = newer.declared(is)});
  }
}

void ParameterChanges::pair(std::string_view oldName, std::string_view newName) {
  if (!newNames_.contains(oldName) && taken_.insert(newName).second)
    newNames_.emplace(oldName, newName);
}

void ParameterChanges::pairByReaders(const OpAlignment& alignment) {
  const auto pairInputs = [&](const Terminal* one, const Terminal* other) {
    if (one == nullptr || other == nullptr) return;
    const Variable& was = alignment.before.program[one->var];
    const Variable& is = alignment.after.program[other->var];
    if (was.persistable && is.persistable && was.type.kind == is.type.kind)
      pair(was.displayName(), is.displayName());
  };
  for (const Op& op : alignment.before.program.ops) {
    const OpId partner = alignment.newOf(op.id);
    if (!partner) continue;
    forEachByKey(alignment.before.inputs(op.id), alignment.after.inputs(partner), &Terminal::key,
                 pairInputs);
  }
}

std::string_view ParameterChanges::currentName(std::string_view oldName) const {
  const auto found = newNames_.find(oldName);
  return found == newNames_.end() ? std::string_view() : found->second;
}

}  // namespace proglint
