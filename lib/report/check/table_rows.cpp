#include "report/check/table_rows.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "support/text.h"

namespace proglint {

void TableRows::begin(const Program& program, const Block& block) {
  out_ += '\n';
  out_ += style_.paint(style_.bold, fmt::format("block {}", block.id.index()));
  if (block.owner) {
    const Op& owner = program[block.owner];
    out_ += fmt::format(", run by {} (block {}, op {})", printable(owner.type), owner.block.index(),
                        owner.index);
  }
  out_ += block.ops.empty() ? ": no ops\n" : "\n";
  indexWidth_ = fmt::format_int(std::max<std::size_t>(block.ops.size(), 1) - 1).size() + 2;
}

void TableRows::beginRow(std::string_view index) {
  lineStart_ = out_.size();
  out_.append(indexWidth_ - index.size(), ' ').append(index);
}

void TableRows::beginRow(const Op& op) {
  const fmt::format_int index(op.index);
  beginRow({index.data(), index.size()});
}

/// What is too long for its column starts further left, to end at the margin.
void TableRows::breakLine(std::size_t start, std::size_t width) {
  const std::size_t fitting = kTerminalWidth - std::min(width, kTerminalWidth);
  out_ += '\n';
  lineStart_ = out_.size();
  out_.append(std::clamp(fitting, std::min(indexWidth_ + 4, start), start), ' ');
}

void TableRows::cell(std::size_t start, std::string_view text) {
  if (text.empty()) return;
  const std::size_t from = std::max(start, column() + 2);
  if (from + text.size() <= kTerminalWidth || column() <= indexWidth_) {
    out_.append(from - column(), ' ');
  } else {
    breakLine(start, text.size());
  }
  out_ += text;
}

void TableRows::free(std::size_t start, std::string_view name) {
  const bool isFirst = !std::exchange(listsFrees_, true);
  out_ += isFirst ? style_.green : ",";
  if (isFirst) lineStart_ += style_.green.size();
  const std::size_t from = isFirst ? std::max(start, column() + 2) : column() + 1;
  // A comma may follow.
  if (from + name.size() < kTerminalWidth) {
    out_.append(from - column(), ' ');
  } else {
    breakLine(start, name.size() + 1);
  }
  appendPrintable(out_, name);
}

void TableRows::endRow() {
  if (std::exchange(listsFrees_, false)) out_ += style_.reset;
  out_ += '\n';
}

}  // namespace proglint
