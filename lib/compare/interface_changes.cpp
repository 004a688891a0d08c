#include "compare/interface_changes.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "support/contains.h"

namespace proglint {
namespace {

using PortList = std::span<const PortSignature>;

/// Paddle numbers these anew with each export, so callers take such outputs by position.
bool isGeneratedName(std::string_view name) {
  return hasSubstring(name, ".tmp_") || name.starts_with("tmp_") ||
         name.starts_with("fetch_name_") || name.starts_with("save_infer_model/scale_") ||
         name.starts_with("_generated_var_");
}

/// Whether each side has generated names that the other lacks, so that equal ones mean nothing.
bool wereRenumbered(PortList before, PortList after) {
  const auto generated = [](PortList ports) {
    std::set<std::string_view> names;
    for (const PortSignature& port : ports) {
      if (isGeneratedName(port.name)) names.insert(port.name);
    }
    return names;
  };
  const auto older = generated(before);
  const auto newer = generated(after);
  return !std::ranges::includes(older, newer) && !std::ranges::includes(newer, older);
}

class PortComparison {
 public:
  PortComparison(std::string_view side, PortList before, PortList after)
      : side_(side), before_(before), after_(after), partner_(before.size()), taken_(after.size()) {
    pairByName();
    pairByPosition();
  }

  void appendTo(std::vector<InterfaceChange>& changes) const {
    // Removals and new inputs break callers anyway; only then is a mere shift not worth a word.
    const bool shiftIsExplained =
        contains(partner_, std::nullopt) || (isInput() && contains(taken_, false));
    std::vector<std::size_t> places;
    for (const auto& place : partner_) {
      if (place) places.push_back(*place);
    }
    const bool reportMoves = !shiftIsExplained || !std::ranges::is_sorted(places);
    for (std::size_t index = 0; index < before_.size(); ++index) {
      if (const auto place = partner_[index]) {
        comparePair(index, *place, reportMoves, changes);
      } else {
        changes.push_back({side_, "removed", true,
                           fmt::format("{} `{}` was removed", side_, before_[index].name),
                           before_[index]});
      }
    }
    for (std::size_t index = 0; index < after_.size(); ++index) {
      if (taken_[index]) continue;
      const PortSignature& port = after_[index];
      changes.push_back({side_, "added", isInput(),
                         fmt::format("{} `{}` ({}) was added", side_, port.name, port.typeText()),
                         std::nullopt, port});
    }
  }

 private:
  [[nodiscard]] bool isInput() const { return side_ == "input"; }

  void pair(std::size_t index, std::size_t place) {
    partner_[index] = place;
    taken_[place] = true;
  }

  void pairByName() {
    const bool renumbered = !isInput() && wereRenumbered(before_, after_);
    // One variable can be fetched several times.
    std::set<std::pair<std::string_view, std::size_t>> places;
    for (std::size_t place = 0; place < after_.size(); ++place) {
      places.emplace(after_[place].name, place);
    }
    for (std::size_t index = 0; index < before_.size(); ++index) {
      const std::string_view name = before_[index].name;
      const auto found = places.lower_bound({name, 0});
      if (found == places.end() || found->first != name) continue;
      if (renumbered && isGeneratedName(name)) continue;
      pair(index, found->second);
      places.erase(found);
    }
  }

  void pairByPosition() {
    for (std::size_t index = 0; index < std::min(before_.size(), after_.size()); ++index) {
      if (!partner_[index] && !taken_[index]) pair(index, index);
    }
  }

  /// An input may come to accept more. An output's dimension may become known, or cease to be.
  [[nodiscard]] bool shapeBreaks(std::span<const std::int64_t> before,
                                 std::span<const std::int64_t> after) const {
    return !std::ranges::equal(before, after, [&](std::int64_t was, std::int64_t is) {
      return was == is || is < 0 || (was < 0 && !isInput());
    });
  }

  void comparePair(std::size_t index, std::size_t place, bool reportMoves,
                   std::vector<InterfaceChange>& changes) const {
    const PortSignature& was = before_[index];
    const PortSignature& is = after_[place];
    const auto add = [&](std::string_view kind, bool breaking, const std::string& what) {
      changes.push_back(
          {side_, kind, breaking, fmt::format("{} `{}` {}", side_, was.name, what), was, is});
    };
    if (was.name != is.name) {
      add("renamed", isInput() || !isGeneratedName(was.name) || !isGeneratedName(is.name),
          fmt::format("is now named `{}`", is.name));
    }
    if (index != place && reportMoves) {
      add("moved", true, fmt::format("moved from position {} to {}", index, place));
    }
    if (was.dataType != is.dataType && was.dataType != DataType::Unknown &&
        is.dataType != DataType::Unknown) {
      add("dtype", true,
          fmt::format("changed from {} to {}", dataTypeName(was.dataType),
                      dataTypeName(is.dataType)));
    }
    if (was.shape && is.shape && was.shape != is.shape) {
      add("shape", shapeBreaks(*was.shape, *is.shape),
          fmt::format("changed from {} to {}", formatDims(*was.shape), formatDims(*is.shape)));
    }
    if (isInput() && was.lodLevel && is.lodLevel && was.lodLevel != is.lodLevel) {
      add("lod-level", true,
          fmt::format("changed from LoD level {} to {}", *was.lodLevel, *is.lodLevel));
    }
  }

  std::string_view side_;
  PortList before_;
  PortList after_;
  /// For each old port, its position among the new.
  std::vector<std::optional<std::size_t>> partner_;
  std::vector<bool> taken_;
};

}  // namespace

std::string_view InterfaceChange::name() const {
  if (after) return after->name;
  return before ? std::string_view(before->name) : "";
}

std::vector<InterfaceChange> compareSignatures(const ModelSignature& before,
                                               const ModelSignature& after) {
  std::vector<InterfaceChange> changes;
  PortComparison("input", before.inputs, after.inputs).appendTo(changes);
  PortComparison("output", before.outputs, after.outputs).appendTo(changes);
  // A program with no outputs is not an export, and is fed by name alone.
  if (before.outputs.empty() && after.outputs.empty()) {
    std::erase_if(changes, [](const InterfaceChange& change) { return change.kind == "moved"; });
  }
  return changes;
}

}  // namespace proglint
