#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "ir/program.h"
#include "report/style.h"

namespace proglint {

/// Writes the rows of a block's table. A wide cell pushes the rest of its row aside, so that one
/// long name does not narrow all rows, and the list of frees wraps at the terminal's width.
class TableRows {
 public:
  TableRows(std::string& out, const Style& style) : out_(out), style_(style) {}

  /// The block's title.
  void begin(const Program& program, const Block& block);
  /// Where the first cell after the op's index starts.
  [[nodiscard]] std::size_t firstColumn() const { return indexWidth_ + 2; }

  void beginRow(std::string_view index);
  void beginRow(const Op& op);
  /// `text` must be printable already.
  void cell(std::size_t start, std::string_view text);
  /// Adds to the list that ends the row.
  void free(std::size_t start, std::string_view name);
  void endRow();

 private:
  [[nodiscard]] std::size_t column() const { return out_.size() - lineStart_; }
  void breakLine(std::size_t start, std::size_t width);

  std::string& out_;
  const Style& style_;
  std::size_t indexWidth_ = 0;
  /// Where the present line would start if it had no escape codes.
  std::size_t lineStart_ = 0;
  bool listsFrees_ = false;
};

}  // namespace proglint
