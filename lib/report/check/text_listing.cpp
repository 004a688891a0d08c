#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <iterator>
#include <map>

#include "analysis/deletion/eager_deletion.h"
#include "report/check/listing.h"
#include "semantics/format_rules.h"
#include "semantics/roles.h"
#include "support/text.h"

namespace proglint {
namespace {

/// Wider cells push the rest of their row aside, so that one long name does not narrow all rows.
constexpr std::size_t kWidestOpColumn = 30;
constexpr std::size_t kWidestMiddleColumn = 20;

class BlockTable {
 public:
  BlockTable(std::string& out, Facts& facts, const Style& style)
      : out_(out),
        program_(facts.program),
        roles_(facts.get<Roles>()),
        deletion_(facts.get<EagerDeletion>()),
        style_(style) {}

  void write(const Block& block) {
    writeTitle(block);
    if (block.ops.empty()) return;
    const std::string_view middleTitle = numbersValues() ? "results" : "role";
    const bool hasMiddle = numbersValues() || roles_.anyOpHasOne();
    indexWidth_ = fmt::format_int(block.ops.size() - 1).size() + 2;
    opWidth_ = 2;
    middleWidth_ = hasMiddle ? middleTitle.size() : 0;
    for (const Op& op : block.ops) {
      opWidth_ = std::max(opWidth_, std::min(op.type.size(), kWidestOpColumn));
      middleWidth_ = std::max(middleWidth_, std::min(middleCell(op).size(), kWidestMiddleColumn));
    }
    fmt::format_to(std::back_inserter(out_), "{}{:>{}}  {:{}}  {:{}}frees{}\n", style_.dim, "#",
                   indexWidth_, "op", opWidth_, hasMiddle ? middleTitle : "",
                   hasMiddle ? middleWidth_ + 2 : 0, style_.reset);
    for (const Op& op : block.ops) writeRow(op);
  }

 private:
  [[nodiscard]] bool numbersValues() const { return !formatRules(program_).declaresVariables; }

  void writeTitle(const Block& block) {
    out_ += '\n';
    out_ += style_.paint(style_.bold, fmt::format("block {}", block.id.index()));
    if (block.owner) {
      const Op& owner = program_[block.owner];
      out_ += fmt::format(", run by {} (block {}, op {})", printable(owner.type),
                          owner.block.index(), owner.index);
    }
    out_ += block.ops.empty() ? ": no ops\n" : "\n";
  }

  /// The roles; in PIR, where a freed number means little without its origin, the results.
  const std::string& middleCell(const Op& op) {
    cell_.clear();
    if (numbersValues()) {
      constexpr std::size_t kMostNamed = 2;
      if (op.writes.empty()) return cell_;
      appendPrintable(cell_, program_[op.writes.front()].displayName());
      if (op.writes.size() == 1) return cell_;
      cell_ += op.writes.size() > kMostNamed ? ".." : ", ";
      appendPrintable(cell_, program_[op.writes.back()].displayName());
      return cell_;
    }
    const auto role = roles_.of(op.id);
    if (!role) return cell_;
    const auto [entry, isNew] = roleCells_.try_emplace(role->bits);
    if (isNew) entry->second = fmt::format("{}", fmt::join(role->names(), "+"));
    return entry->second;
  }

  [[nodiscard]] std::size_t column() const { return out_.size() - lineStart_; }

  void moveTo(std::size_t target) { out_.append(std::max(target, column() + 2) - column(), ' '); }

  void breakLine(std::size_t indent) {
    out_ += '\n';
    lineStart_ = out_.size();
    out_.append(indent, ' ');
  }

  void writeRow(const Op& op) {
    lineStart_ = out_.size();
    const fmt::format_int index(op.index);
    out_.append(indexWidth_ - index.size(), ' ').append(index.data(), index.size()).append("  ");
    appendPrintable(out_, op.type);
    const std::size_t middleStart = indexWidth_ + 2 + opWidth_ + 2;
    if (const std::string& middle = middleCell(op); !middle.empty()) {
      moveTo(middleStart);
      out_ += middle;
    }
    writeFrees(deletion_.frees(op.id), middleStart + (middleWidth_ > 0 ? middleWidth_ + 2 : 0));
    out_ += '\n';
  }

  void writeFrees(std::span<const VarId> frees, std::size_t start) {
    if (frees.empty()) return;
    out_ += style_.green;
    lineStart_ += style_.green.size();
    for (std::size_t i = 0; i < frees.size(); ++i) {
      const std::string_view name = program_[frees[i]].displayName();
      const std::size_t width = name.size() + (i + 1 < frees.size() ? 1 : 0);
      const std::size_t from = i == 0 ? std::max(start, column() + 2) : column() + 1;
      if (from + width <= kTerminalWidth) {
        out_.append(from - column(), ' ');
      } else {
        // A name too long for the column starts further left, to end at the margin.
        const std::size_t fitting = kTerminalWidth - std::min(width, kTerminalWidth);
        breakLine(std::clamp(fitting, std::min(indexWidth_ + 4, start), start));
      }
      appendPrintable(out_, name);
      if (i + 1 < frees.size()) out_ += ',';
    }
    out_ += style_.reset;
  }

  std::string& out_;
  const Program& program_;
  const Roles& roles_;
  const EagerDeletion& deletion_;
  const Style& style_;
  std::map<std::int64_t, std::string> roleCells_;
  std::string cell_;
  std::size_t indexWidth_ = 0;
  std::size_t opWidth_ = 0;
  std::size_t middleWidth_ = 0;
  /// Where the present line would start if it had no escape codes.
  std::size_t lineStart_ = 0;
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
  BlockTable table(out, facts, style);
  for (const Block& block : facts.program.blocks) table.write(block);
}

}  // namespace proglint
