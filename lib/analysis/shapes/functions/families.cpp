#include "analysis/shapes/functions/families.h"

#include <algorithm>
#include <iterator>

#include "analysis/shape_tables.h"
#include "ops/traits.h"
#include "support/contains.h"
#include "support/sorted_rows.h"
#include "support/text.h"
#include "support/word_index.h"

namespace proglint::shapes {
namespace {

class FamilyIndex {
 public:
  /// Of two families that list one name, the first has it.
  void add(const OpFamily& family) {
    for (std::string_view names = family.names; !names.empty();) {
      byName_.add(takeUntil(names, ' '), static_cast<std::uint32_t>(all_.size()));
    }
    all_.push_back(family);
  }

  [[nodiscard]] const OpFamily* find(std::string_view name) const {
    const std::uint32_t* position = byName_.find(name);
    return position == nullptr ? nullptr : &all_[*position];
  }

  [[nodiscard]] const std::vector<OpFamily>& all() const { return all_; }

 private:
  std::vector<OpFamily> all_;
  WordIndex<std::uint32_t> byName_{1024};
};

/// Calls `visit` with what stands before and after the colon of each row. A row goes on in the
/// indented lines below it.
template <class Visit>
void forEachTableRow(std::string_view table, Visit visit) {
  while (!table.empty()) {
    std::size_t end = table.find('\n');
    while (table.substr(end + 1).starts_with(' ')) end = table.find('\n', end + 1);
    const std::string_view row = table.substr(0, end);
    table.remove_prefix(end + 1);
    if (row.empty() || row.starts_with('#')) continue;
    const std::size_t colon = row.find(": ");
    visit(row.substr(0, colon), row.substr(colon + 2));
  }
}

const FamilyIndex& writtenFamilies() {
  static const auto kIndex = [] {
    FamilyIndex index;
    for (const Families families :
         {algebraOps(),   arrayOps(),     creationOps(), detectionOps(),     elementwiseOps(),
          fusedOps(),     gradientOps(),  graphOps(),    imageOps(),         indexingOps(),
          joiningOps(),   lossOps(),      matrixOps(),   normalizationOps(), optimizerOps(),
          reductionOps(), reshapingOps(), sequenceOps(), slicingOps(),       storageOps(),
          unaryOps(),     viewOps(),      windowOps()}) {
      for (const OpFamily& family : families) index.add(family);
    }
    return index;
  }();
  return kIndex;
}

/// A formula comes before a pattern, since some kernels do not give what their pattern says.
const FamilyIndex& tabledFamilies() {
  static const auto kIndex = [] {
    FamilyIndex index;
    forEachTableRow(shape_tables::formulas(), [&](auto names, auto formula) {
      index.add({names, inferByFormula, Takes::Anything, formula});
    });
    forEachTableRow(shape_tables::infer_meta(), [&](auto pattern, auto names) {
      if (const OpFamily* found = writtenFamilies().find(pattern)) index.add({names, found->infer});
    });
    return index;
  }();
  return kIndex;
}

/// `add` for `add_coo_dense_sp` and for `sparse_add`.
std::string_view denseName(std::string_view name) {
  if (name.starts_with("sparse_")) return name.substr(name.find('_') + 1);
  if (!name.ends_with("_sp")) return name;
  return name.substr(0, std::min({name.find("_coo"), name.find("_csr"), name.rfind("_sp")}));
}

/// An op on sparse tensors gives the shape of its dense namesake, but has other limits.
void inferAsDense(Call& call) {
  call.assume();
  call.name = denseName(call.name);
  const ShapeFunction infer = findFamily(call.op, call.name).infer;
  if (infer != inferAsDense) infer(call);
}

}  // namespace

OpFamily findFamily(const Op& op, std::string_view name) {
  const FamilyIndex& written = writtenFamilies();
  const std::string_view dialect = op.type.substr(0, op.type.size() - op.name.size());
  // PIR names an op's form for selected rows apart.
  if (!dialect.empty() && name.ends_with("_sr")) name.remove_suffix(3);
  const OpFamily* found =
      dialect.empty() ? nullptr : written.find(std::string(dialect).append(name));
  if (found == nullptr) found = written.find(name);
  if (found != nullptr) return *found;
  if (name.ends_with("_grad")) return {name, inferGradient};
  found = tabledFamilies().find(name);
  if (found != nullptr) return *found;
  const std::string_view dense = denseName(name);
  const bool hasNamesake =
      dense != name && (written.find(dense) != nullptr || tabledFamilies().find(dense) != nullptr);
  return {name, hasNamesake ? inferAsDense : nullptr};
}

bool isMisdeclaredByPaddle(const Op& op) {
  const std::string_view name = plainName(op);
  bool listed = false;
  forEachTableRow(shape_tables::misdeclared(), [&](auto /*what*/, auto names) {
    listed = listed || contains(split(names, ' '), name);
  });
  // The ops of the formulas are too seldom used for Paddle to have got their declarations right.
  return listed || findFamily(op, name).infer == inferByFormula;
}

std::vector<OpFamily> allFamilies() {
  std::vector<OpFamily> families = writtenFamilies().all();
  std::ranges::copy(tabledFamilies().all(), std::back_inserter(families));
  return families;
}

}  // namespace proglint::shapes
