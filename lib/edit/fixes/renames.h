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
/// gradients that had to follow. Throws UsageError.
std::vector<Rename> applyRenames(Facts& facts, Editor& editor, std::span<const Rename> renames);

/// Whether `paddle.jit.load` returns the outputs in the order of their columns. It puts those
/// that still have the name which the exporter gave them first.
bool jitLoadKeepsOutputOrder(Facts& facts);

}  // namespace proglint
