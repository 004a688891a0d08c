#include "edit/fixes/revision.h"

#include <fmt/format.h>

#include <utility>

#include "edit/desc/writer.h"
#include "edit/pir/writer.h"
#include "load/load_error.h"
#include "rules/context.h"
#include "semantics/format_rules.h"
#include "support/usage_error.h"

namespace proglint {

Revision::Revision(const SourceProgram& input, Facts& facts)
    : input_(input), inputFacts_(facts), options_(facts.options) {
  for (const Op& op : input.program.ops) origins_.push_back(placeOf(op));
}

bool Revision::edit(const std::function<void(Editor&)>& record) {
  Editor editor(facts().program);
  record(editor);
  if (!editor.edited()) return false;
  followOps(editor);
  load(editor.program.isPir() ? writePir(editor) : writeProgramDesc(editor));
  return true;
}

void Revision::adoptConversion(std::string bytes, std::span<const OpId> origins,
                               const Release& release) {
  std::vector<Place> places;
  for (const OpId op : origins) places.push_back(origins_[op.index()]);
  origins_ = std::move(places);
  options_.release = &release;
  load(std::move(bytes));
}

void Revision::followOps(const Editor& editor) {
  const Program& program = editor.program;
  IdMap<BlockId, bool> gone(program.blocks.size());
  std::vector<Place> places;
  for (const Block& block : program.blocks) {
    gone[block.id] = formatRules(program).nestsBlocks && block.owner &&
                     (editor.isRemoved(block.owner) || gone[editor.blockOf(block.owner)]);
    if (gone[block.id]) continue;
    std::size_t next = 0;
    for (const OpId op : editor.ops(block.id)) {
      if (editor.isMoved(op)) {
        places.push_back(origins_[op.index()]);
        continue;
      }
      if (editor.added(op) == nullptr) next = program[op].index + 1;
      const bool replaces = editor.added(op) != nullptr && next < block.ops.size() &&
                            editor.isRemoved(block.ops[next].id);
      const std::size_t source = replaces ? next + 1 : next;
      places.push_back(source == 0 ? Place() : origins_[block.ops[source - 1].id.index()]);
    }
  }
  origins_ = std::move(places);
}

void Revision::load(std::string bytes) {
  latest_.reset();
  try {
    latest_ = std::make_unique<Version>(std::move(bytes), options_);
  } catch (const LoadError& error) {
    throw UsageError(fmt::format("the result would not load: {}", error.what()));
  }
}

}  // namespace proglint
