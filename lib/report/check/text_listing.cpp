#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>

#include "analysis/deletion/eager_deletion.h"
#include "report/check/listing.h"
#include "report/check/table_rows.h"
#include "report/check/value_table.h"
#include "semantics/format_rules.h"
#include "semantics/shown_roles.h"
#include "support/text.h"

namespace proglint {
namespace {

constexpr std::size_t kWidestOpColumn = 30;
constexpr std::size_t kWidestRoleColumn = 20;

/// For a ProgramDesc, whose variables have names that say what they are.
class VariableTable {
 public:
  VariableTable(std::string& out, Facts& facts, const Style& style)
      : out_(out),
        program_(facts.program),
        roles_(facts.get<ShownRoles>()),
        deletion_(facts.get<EagerDeletion>()),
        style_(style),
        rows_(out, style) {}

  void write(const Block& block) {
    rows_.begin(program_, block);
    if (block.ops.empty()) return;
    const std::string_view roleTitle = roles_.areInferred() ? "inferred role" : "role";
    std::size_t opWidth = 2;
    std::size_t roleWidth = roleTitle.size();
    for (const Op& op : block.ops) {
      opWidth = std::max(opWidth, std::min(op.type.size(), kWidestOpColumn));
      roleWidth = std::max(roleWidth, std::min(roleCell(op).size(), kWidestRoleColumn));
    }
    const std::size_t roleStart = rows_.firstColumn() + opWidth + 2;
    const std::size_t freesStart = roleStart + (roles_.areWorthShowing() ? roleWidth + 2 : 0);
    out_ += style_.dim;
    rows_.beginRow("#");
    rows_.cell(0, "op");
    rows_.cell(roleStart, roles_.areWorthShowing() ? roleTitle : "");
    rows_.cell(freesStart, "frees");
    out_.append(style_.reset) += '\n';
    for (const Op& op : block.ops) {
      rows_.beginRow(op);
      appendPrintable(out_ += "  ", op.type);
      rows_.cell(roleStart, roleCell(op));
      for (const VarId var : deletion_.frees(op.id)) rows_.free(freesStart, program_[var].name);
      rows_.endRow();
    }
  }

 private:
  std::string_view roleCell(const Op& op) {
    const auto role = roles_.of(op.id);
    if (!role || !roles_.areWorthShowing()) return {};
    const auto [entry, isNew] = roleCells_.try_emplace(role->bits);
    if (isNew) entry->second = fmt::format("{}", fmt::join(role->names(), "+"));
    return entry->second;
  }

  std::string& out_;
  const Program& program_;
  const ShownRoles& roles_;
  const EagerDeletion& deletion_;
  const Style& style_;
  TableRows rows_;
  std::map<std::int64_t, std::string> roleCells_;
};

}  // namespace

std::string programHeadline(Facts& facts, std::string_view path, const Style& style) {
  const Program& program = facts.program;
  std::string origin = describeVersion(program);
  if (!origin.empty()) origin.insert(0, program.exporterRelease() ? ", written by " : ", ");
  const std::string description =
      fmt::format("{} program{}, {}, {}", programKindName(facts.get<Roles>().kind()), origin,
                  counted(program.blocks.size(), "block"), counted(program.ops.size(), "op"));
  const bool fits = path.size() + 2 + description.size() <= kTerminalWidth;
  return fmt::format("{}:{}{}\n", style.paint(style.bold, printable(path)), fits ? " " : "\n  ",
                     description);
}

void appendTextListing(std::string& out, Facts& facts, const Style& style) {
  out.reserve(out.size() + facts.program.ops.size() * kTerminalWidth);
  if (!formatRules(facts.program).declaresVariables) return appendValueTables(out, facts, style);
  VariableTable table(out, facts, style);
  for (const Block& block : facts.program.blocks) table.write(block);
}

}  // namespace proglint
