#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "edit/editor.h"
#include "semantics/facts.h"

namespace proglint {

struct Rename {
  std::string from;
  std::string to;
};

/// Reads "OLD=NEW". Throws UsageError.
Rename parseRename(std::string_view text);

/// The names that can be renamed: those of a ProgramDesc's variables, and of PIR's parameters,
/// inputs and outputs. Sorted, each once.
std::vector<std::string_view> renamableNames(const Program& program);

/// Renames all at once, so that two variables can swap names. Returns what it renamed, with the
/// gradients that had to follow. Throws UsageError, also for names with which `paddle.jit.load`
/// would return other outputs or another order.
std::vector<Rename> applyRenames(Facts& facts, Editor& editor, std::span<const Rename> renames);

}  // namespace proglint
