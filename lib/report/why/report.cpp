#include "report/why/report.h"

#include <fmt/format.h>

#include <algorithm>

#include "analysis/deletion/eager_deletion.h"
#include "analysis/deletion/skip_lists.h"
#include "load/desc/call_stack.h"
#include "report/json_report.h"
#include "rules/context.h"
#include "semantics/def_use.h"
#include "semantics/effects.h"
#include "semantics/format_rules.h"
#include "semantics/layers.h"
#include "semantics/storage.h"
#include "support/contains.h"
#include "support/text.h"

namespace proglint {
namespace {

struct Access {
  const Op* op;
  std::string_view slot;
  bool shapeOnly;
};

struct Verdict {
  /// Stable, for JSON.
  std::string_view reason;
  std::string explanation;
};

struct Biography {
  const Variable* var;
  std::vector<Access> writers;
  std::vector<Access> readers;
  std::vector<const Op*> freedBy;
  const Op* keeper = nullptr;
  Verdict verdict;
};

std::string opAtPlace(const Op& op) {
  return fmt::format("{} ({})", op.type, formatPlace(placeOf(op)));
}

bool isUsedInOtherBlock(const Biography& life) {
  const auto elsewhere = [&](const Access& access) { return access.op->block != life.var->block; };
  return std::ranges::any_of(life.readers, elsewhere) ||
         std::ranges::any_of(life.writers, elsewhere);
}

std::string explainFree(const Program& program, const Biography& life) {
  const Op& op = *life.freedBy.back();
  std::string text = fmt::format("Freed after {}", opAtPlace(op));
  if (life.freedBy.size() > 1) {
    return text + fmt::format(", and {} before: in shard mode each c_broadcast allocates it again.",
                              counted(life.freedBy.size() - 1, "time"));
  }
  if (contains(op.reads, life.var->id)) {
    text += ", the last op of its block that needs its data.";
  } else if (contains(op.writes, life.var->id)) {
    text += ", which writes it: no later op of its block needs its data.";
  } else {
    text += op.subBlocks.empty() ? ", the last op that uses a list or an array that holds it."
                                 : ", the last op whose regions use it.";
  }
  if (isUsedInOtherBlock(life) && !formatRules(program).nestsBlocks) {
    text += " Sub-blocks never free it, because an outer block declares it.";
  }
  return text;
}

Verdict explainNeverUsed(const Biography& life) {
  if (isUsedInOtherBlock(life)) {
    return {"declared-in-outer-block",
            "Never freed: it is declared in an outer block, whose own ops do not need it, and a "
            "sub-block frees only what it declares."};
  }
  return {"never-used",
          life.readers.empty()
              ? "Never freed: no op that runs writes or reads it."
              : "Never freed: no op that runs writes it or needs more than its shape."};
}

Verdict explainFate(Facts& facts, const Biography& life) {
  switch (facts.get<EagerDeletion>().fate(life.var->id)) {
    case Fate::Freed:
      return {"freed", explainFree(facts.program, life)};
    case Fate::Undeclared:
      return {"undeclared", "Never freed: no block that these ops can see declares it."};
    case Fate::NotATensor:
      return {"not-a-tensor",
              "Never freed: Paddle frees only dense tensors, selected rows and tensor arrays."};
    case Fate::Persistable:
      return {"persistable",
              "Never freed: it is persistable, so it is kept from one run to the next."};
    case Fate::Kept:
      return {"kept", "Never freed: --keep puts it on block 0's skip list."};
    case Fate::SkipList:
      return {"skip-list", fmt::format("Never freed in its block: it is on the skip list of {}.",
                                       opAtPlace(*life.keeper))};
    case Fate::NextCondition:
      return {"yielded", "Never freed in its region: the loop reads it as its next condition."};
    case Fate::OuterStorage:
      return {
          "declared-in-outer-block",
          fmt::format("Never freed in its region: it is another name for `{}` of an outer block.",
                      facts.program[facts.get<Storage>().variable(life.var->id)].displayName())};
    default:
      return explainNeverUsed(life);
  }
}

Biography biographyOf(Facts& facts, VarId var) {
  const Program& program = facts.program;
  const auto& uses = facts.get<DefUse>();
  Biography life{&program[var]};
  for (const Use& use : uses.writers(var)) {
    const Op& op = program[use.op];
    life.writers.push_back({&op, op.outputs[use.slot].name, false});
  }
  for (const Use& use : uses.readers(var)) {
    const Op& op = program[use.op];
    const Slot& slot = op.inputs[use.slot];
    life.readers.push_back({&op, slot.name, !needsBuffer(facts, op, slot)});
  }
  for (const Op& op : life.var->declared() ? program[life.var->block].ops : std::span<const Op>()) {
    if (contains(facts.get<EagerDeletion>().frees(op.id), var)) life.freedBy.push_back(&op);
  }
  if (const OpId keeper = facts.get<SkipLists>().keeper(var)) life.keeper = &program[keeper];
  life.verdict = explainFate(facts, life);
  return life;
}

void appendAccesses(std::string& out, std::string_view title, std::span<const Access> accesses,
                    const Style& style) {
  out += fmt::format("\n{}{}\n", style.paint(style.dim, title), accesses.empty() ? " no op" : "");
  for (const Access& access : accesses) {
    std::string line =
        fmt::format("{}: {}, slot {}{}", formatPlace(placeOf(*access.op)), access.op->type,
                    access.slot, access.shapeOnly ? ", shape only" : "");
    if (const std::string_view layer = layerOf(*access.op); !layer.empty())
      line += fmt::format(", in {}", layer);
    if (const auto frame = userFrameOf(*access.op))
      line += fmt::format(" ({}:{})", frame->file, frame->line);
    appendWrapped(out += "  ", line, 4);
  }
}

JsonWriter& beginOpObject(JsonWriter& json, const Op& op) {
  writeJsonPlace(json.beginObject(), placeOf(op));
  return json.field("op_type", op.type);
}

void writeAccesses(JsonWriter& json, std::span<const Access> accesses, bool areReads) {
  json.beginArray();
  for (const Access& access : accesses) {
    beginOpObject(json, *access.op).field("slot", access.slot);
    if (areReads) json.field("shape_only", access.shapeOnly);
    json.endObject();
  }
  json.endArray();
}

}  // namespace

std::string whyText(Facts& facts, std::span<const VarId> vars, const Style& style) {
  std::string out;
  for (const VarId id : vars) {
    const Biography life = biographyOf(facts, id);
    const Variable& var = *life.var;
    if (!out.empty()) out += '\n';
    out += style.paint(style.bold, printable(var.displayName()));
    if (!var.label.empty()) out += fmt::format(" ({})", var.name);
    out += var.declared() ? fmt::format(": {}{}, declared in block {}\n", formatType(var.type),
                                        var.persistable ? ", persistable" : "", var.block.index())
                          : ": not declared\n";
    appendAccesses(out, "written by", life.writers, style);
    appendAccesses(out, "read by", life.readers, style);
    appendWrapped(out += '\n', life.verdict.explanation, 0);
  }
  return out;
}

std::string whyJson(Facts& facts, std::span<const VarId> vars) {
  std::string out;
  JsonWriter json(out);
  json.key("variables").beginArray();
  for (const VarId id : vars) {
    const Biography life = biographyOf(facts, id);
    const Variable& var = *life.var;
    json.newline().beginObject().field("name", var.name).fieldOrNull("label", var.label);
    json.field("block", var.declared() ? std::optional(var.block.index()) : std::nullopt);
    json.field("type", formatType(var.type)).field("persistable", var.persistable);
    writeAccesses(json.key("writers"), life.writers, false);
    writeAccesses(json.key("readers"), life.readers, true);
    json.key("freed_by").beginArray();
    for (const Op* op : life.freedBy) beginOpObject(json, *op).endObject();
    json.endArray().key("kept_by");
    life.keeper != nullptr ? beginOpObject(json, *life.keeper).endObject() : json.value(nullptr);
    json.field("reason", life.verdict.reason).field("explanation", life.verdict.explanation);
    json.endObject();
  }
  json.endArray();
  return out;
}

}  // namespace proglint
