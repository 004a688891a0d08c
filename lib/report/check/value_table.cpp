#include "report/check/value_table.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <optional>
#include <tuple>
#include <vector>

#include "analysis/deletion/eager_deletion.h"
#include "analysis/memory/estimate.h"
#include "ops/traits.h"
#include "report/check/folded_operands.h"
#include "report/check/table_rows.h"
#include "semantics/layers.h"
#include "semantics/parameters.h"
#include "semantics/shown_roles.h"
#include "support/text.h"

namespace proglint {
namespace {

constexpr std::size_t kOpCellWidth = 14;
constexpr std::size_t kResultCellWidth = 22;
constexpr std::size_t kSizeCellWidth = 9;

struct TypeCells {
  std::string type;
  std::string size;
};

/// As PIR prints it: "f32", "i64", "bool".
std::string shortTypeName(DataType type) {
  std::string name(dataTypeName(type));
  for (const std::string_view word : {"float", "int", "complex"}) {
    if (const std::size_t at = name.find(word); at != std::string::npos) {
      name.erase(at + 1, word.size() - 1);
    }
  }
  return name;
}

TypeCells describeType(Type type) {
  if (type.kind != VarKind::DenseTensor) return {std::string(varKindName(type.kind))};
  TypeCells cells{fmt::format("{}[{}]", shortTypeName(type.dataType), fmt::join(type.dims, ","))};
  std::vector<std::int64_t> fixed(type.dims.begin(), type.dims.end());
  const bool isDynamic = std::erase_if(fixed, [](std::int64_t dim) { return dim < 0; }) > 0;
  type.dims = fixed;
  if (const auto bytes = byteSize(type)) cells.size = formatBytes(*bytes) + (isDynamic ? "*n" : "");
  return cells;
}

/// "Conv2D_3/" of "/Backbone/Conv2D_3/".
std::string_view innermostLayer(std::string_view path) {
  return path.size() < 2 ? path : path.substr(path.rfind('/', path.size() - 2) + 1);
}

class ValueTable {
 public:
  ValueTable(std::string& out, Facts& facts, const Style& style)
      : out_(out),
        program_(facts.program),
        roles_(facts.get<ShownRoles>()),
        deletion_(facts.get<EagerDeletion>()),
        uses_(facts.get<DefUse>()),
        folded_(facts.get<FoldedOperands>()),
        style_(style),
        rows_(out, style) {
    if (givesSizes(facts.options)) sized_.emplace(facts, facts.get<SizedRun>().bindings);
  }

  void write(const Block& block) {
    rows_.begin(program_, block);
    if (block.ops.empty()) return;
    resultStart_ = rows_.firstColumn() + kOpCellWidth + 2;
    sizeEnd_ = resultStart_ + kResultCellWidth + 2 + kSizeCellWidth;
    out_ += style_.dim;
    rows_.beginRow("#");
    rows_.cell(0, "op");
    rows_.cell(resultStart_, "result");
    writeSize("size");
    rows_.cell(sizeEnd_ + 2, "frees");
    out_.append(style_.reset) += '\n';
    writeParameters(block);
    for (const VarId argument : block.arguments) {
      rows_.beginRow("");
      rows_.cell(0, "argument");
      writeValue(argument, declaredCells(argument));
      rows_.endRow();
    }
    section_ = {};
    for (const Op& op : block.ops) {
      if (!folded_.hasNoRow(op)) writeRow(op);
    }
  }

  void writeLegend() {
    if (!hasDynamicSize_) return;
    out_ += '\n';
    out_ += style_.paint(style_.dim,
                         "n is the product of a value's dynamic sizes (-1); --batch or "
                         "--shape sets them.");
    out_ += '\n';
  }

 private:
  void writeParameters(const Block& block) {
    ParameterTotals totals;
    for (const Op& op : block.ops) {
      if (bringsParameter(program_, op)) totals.add(program_[op.writes.front()].type);
    }
    if (totals.count == 0) return;
    rows_.beginRow("");
    rows_.cell(0, counted(totals.count, "parameter"));
    rows_.cell(resultStart_, counted(totals.elements, "element"));
    writeSize((totals.unsized > 0 ? ">" : "") + formatBytes(totals.bytes));
    rows_.endRow();
  }

  /// A line that names the role and the layer of the rows below it.
  void writeSection(const Op& op) {
    const auto role = roles_.areWorthShowing() ? roles_.of(op.id) : std::nullopt;
    const std::pair section(role ? role->bits : -1, layerOf(op));
    if (section_.value_or(std::pair(std::int64_t{-1}, std::string_view())) == section) return;
    section_ = section;
    out_.append("  ").append(style_.cyan);
    if (role) {
      out_ +=
          fmt::format("{}{}{}", fmt::join(role->names(), "+"),
                      roles_.areInferred() ? " (inferred)" : "", section.second.empty() ? "" : " ");
    }
    appendPrintable(out_, section.second.empty() && !role ? "/" : section.second);
    out_.append(style_.reset) += '\n';
  }

  void writeSize(std::string_view size) {
    hasDynamicSize_ = hasDynamicSize_ || size.ends_with('n');
    rows_.cell(sizeEnd_ - std::min(size.size(), kSizeCellWidth), size);
  }

  /// The loader gives values of one type the same dims, so most are described once.
  const TypeCells& declaredCells(VarId value) {
    const Type& type = program_[value].type;
    const auto [entry, isNew] =
        described_.try_emplace({type.dims.data(), type.dims.size(), type.dataType, type.kind});
    if (isNew) entry->second = describeType(type);
    return entry->second;
  }

  void writeValue(VarId value, const TypeCells& cells) {
    cell_.clear();
    appendPrintable(cell_, program_[value].displayName());
    rows_.cell(resultStart_, cell_.append(" ").append(cells.type));
    writeSize(cells.size);
  }

  void writeResult(const Op& op, std::size_t position) {
    const VarId value = op.writes[position];
    const shapes::Tensor* tensor = sized_ ? &sized_->result(op, position) : nullptr;
    if (tensor == nullptr || tensor->kind != VarKind::DenseTensor || !tensor->ranked) {
      return writeValue(value, declaredCells(value));
    }
    std::vector<std::int64_t> dims;
    for (const shapes::Dim dim : tensor->dims) dims.push_back(dim.value());
    writeValue(value, describeType({VarKind::DenseTensor, tensor->dataType, true, 0, dims}));
  }

  /// A result beside the first that goes as soon as it is made.
  [[nodiscard]] bool isSpare(const Op& op, VarId value) const {
    return uses_.soleWriter(value) == op.id && value != op.writes.front() &&
           uses_.readers(value).empty();
  }

  /// The layer is left out where it is that of this row or of the one above.
  std::string_view nameByOrigin(VarId value, std::string_view currentLayer) {
    const Variable& var = program_[value];
    const OpId writer = uses_.soleWriter(value);
    if (!var.label.empty() || !writer) return var.displayName();
    const std::string_view layer = layerOf(program_[writer]);
    cell_ = layer == currentLayer || writer == previous_ ? "" : innermostLayer(layer);
    return cell_.append(program_[writer].name).append(" ").append(var.name);
  }

  void writeFrees(const Op& op) {
    std::size_t spare = 0;
    for (const VarId value : deletion_.frees(op.id)) {
      if (isSpare(op, value)) {
        ++spare;
      } else if (!folded_.isFoldedConstant(value)) {
        rows_.free(sizeEnd_ + 2, nameByOrigin(value, section_ ? section_->second : ""));
      }
    }
    if (spare > 0) rows_.free(sizeEnd_ + 2, std::to_string(spare) + " unread");
  }

  void writeRow(const Op& op) {
    writeSection(op);
    rows_.beginRow(op);
    cell_.clear();
    appendPrintable(cell_, isInCustomDialect(op.type) ? op.type : op.name);
    folded_.appendConstants(cell_, op);
    rows_.cell(0, cell_);
    const auto isGiven = [&](VarId value) { return program_[value].type.kind != VarKind::Null; };
    const auto first =
        static_cast<std::size_t>(std::ranges::find_if(op.writes, isGiven) - op.writes.begin());
    if (first < op.writes.size()) writeResult(op, first);
    writeFrees(op);
    rows_.endRow();
    previous_ = op.id;
    for (std::size_t i = first + 1; i < op.writes.size(); ++i) {
      if (uses_.readers(op.writes[i]).empty()) continue;
      rows_.beginRow("");
      writeResult(op, i);
      rows_.endRow();
    }
  }

  std::string& out_;
  const Program& program_;
  const ShownRoles& roles_;
  const EagerDeletion& deletion_;
  const DefUse& uses_;
  const FoldedOperands& folded_;
  const Style& style_;
  TableRows rows_;
  /// With the sizes that the user gave.
  std::optional<Shapes> sized_;
  std::map<std::tuple<const std::int64_t*, std::size_t, DataType, VarKind>, TypeCells> described_;
  /// The role's bits, or -1, and the layer.
  std::optional<std::pair<std::int64_t, std::string_view>> section_;
  OpId previous_;
  std::string cell_;
  std::size_t resultStart_ = 0;
  std::size_t sizeEnd_ = 0;
  bool hasDynamicSize_ = false;
};

}  // namespace

void appendValueTables(std::string& out, Facts& facts, const Style& style) {
  ValueTable table(out, facts, style);
  for (const Block& block : facts.program.blocks) table.write(block);
  table.writeLegend();
}

}  // namespace proglint
