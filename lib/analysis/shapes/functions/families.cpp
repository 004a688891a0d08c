#include "analysis/shapes/functions/families.h"

#include <algorithm>
#include <array>
#include <optional>

#include "analysis/shape_tables.h"
#include "ops/traits.h"
#include "support/indented_rows.h"

namespace proglint::shapes {
namespace {

std::span<const Families> writtenFamilies() {
  static const std::array kAll{algebraOps(),     arrayOps(),         creationOps(),  detectionOps(),
                               elementwiseOps(), fusedOps(),         gradientOps(),  graphOps(),
                               imageOps(),       indexingOps(),      joiningOps(),   lossOps(),
                               matrixOps(),      normalizationOps(), optimizerOps(), reductionOps(),
                               reshapingOps(),   sequenceOps(),      slicingOps(),   storageOps(),
                               unaryOps(),       viewOps(),          windowOps()};
  return kAll;
}

/// Of two families that list one name, the first has it.
std::optional<OpFamily> findWritten(std::string_view name) {
  const WordKey key(name);
  for (const Families& families : writtenFamilies()) {
    if (const std::uint32_t* position = families.byName.find(key)) return families.all[*position];
  }
  return std::nullopt;
}

constexpr std::string_view beforeColon(std::string_view row) {
  return row.substr(0, row.find(':'));
}
constexpr std::string_view afterColon(std::string_view row) {
  return row.substr(row.find(':') + 2);
}

/// The ops of a table, each with the place where its row starts.
template <auto kTable, auto kOpsOfRow>
struct TabledOps {
  static constexpr void list(auto add) {
    forEachIndentedRow(kTable(), [&](std::string_view row) {
      const auto start = static_cast<std::uint32_t>(row.data() - kTable().data());
      forEachWord(kOpsOfRow(row), [&](std::string_view name) { add(name, start); });
    });
  }

  static std::optional<std::string_view> rowOf(std::string_view name) {
    const std::uint32_t* start = WordIndex<std::uint32_t>::of<TabledOps>().find(WordKey(name));
    if (start == nullptr) return std::nullopt;
    return firstIndentedRow(kTable().substr(*start));
  }
};

OpFamily familyOfFormula(std::string_view row) {
  return {beforeColon(row), inferByFormula, Takes::Anything, afterColon(row)};
}

/// A formula comes before a pattern, since some kernels do not give what their pattern says.
std::optional<OpFamily> findTabled(std::string_view name) {
  if (const auto row = TabledOps<shape_tables::formulas, beforeColon>::rowOf(name))
    return familyOfFormula(*row);
  const auto row = TabledOps<shape_tables::infer_meta, afterColon>::rowOf(name);
  const auto pattern = row ? findWritten(beforeColon(*row)) : std::nullopt;
  if (!row || !pattern) return std::nullopt;
  return OpFamily{afterColon(*row), pattern->infer};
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
  const std::string_view dialect = op.type.substr(0, op.type.size() - op.name.size());
  // PIR names an op's form for selected rows apart.
  if (!dialect.empty() && name.ends_with("_sr")) name.remove_suffix(3);
  auto found = dialect.empty() ? std::nullopt : findWritten(std::string(dialect).append(name));
  if (!found) found = findWritten(name);
  if (found) return *found;
  if (name.ends_with("_grad")) return {name, inferGradient};
  found = findTabled(name);
  if (found) return *found;
  const std::string_view dense = denseName(name);
  const bool hasNamesake = dense != name && (findWritten(dense) || findTabled(dense));
  return {name, hasNamesake ? inferAsDense : nullptr};
}

bool isMisdeclaredByPaddle(const Op& op) {
  const std::string_view name = plainName(op);
  // The ops of the formulas are too seldom used for Paddle to have got their declarations right.
  return TabledOps<shape_tables::misdeclared, afterColon>::rowOf(name) ||
         findFamily(op, name).infer == inferByFormula;
}

std::vector<OpFamily> allFamilies() {
  std::vector<OpFamily> all;
  for (const Families& families : writtenFamilies())
    all.insert(all.end(), families.all.begin(), families.all.end());
  forEachIndentedRow(shape_tables::formulas(),
                     [&](std::string_view row) { all.push_back(familyOfFormula(row)); });
  return all;
}

}  // namespace proglint::shapes
