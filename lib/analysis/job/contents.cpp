#include "analysis/job/contents.h"

#include <algorithm>

#include "ops/traits.h"
#include "semantics/format_rules.h"
#include "support/contains.h"

namespace proglint::job {
namespace {

shapes::Dim sizeOf(const shapes::Tensor& tensor) {
  return tensor.ranked ? shapes::product(tensor.dims) : shapes::Dim::unknown(tensor.rankOrigin);
}

}  // namespace

Contents::Contents(Facts& facts, const Shapes& shapes)
    : program_(facts.program),
      storage_(facts.get<Storage>()),
      busy_(facts.get<BusyLists>()),
      shapes_(shapes),
      types_(perOpType(program_, [](const Op& op) { return digestOf(plainName(op)); })),
      contents_(program_.variables.size()) {}

const Content& Contents::of(VarId var) {
  var = storage_.tensor(var);
  Content& content = contents_[var];
  if (content.tensor != nullptr) return content;
  content.tensor = &shapes_.of(var);
  const Variable& variable = program_[var];
  const std::string_view name = variable.displayName();
  if (var && (formatRules(program_).declaresVariables || !variable.label.empty()))
    content.identity = digestOf(name);
  nameByConvention(var, content);
  if (variable.persistable && content.parameters.empty())
    content.parameters = arena_.copy(std::span(&name, 1));
  return content;
}

/// A sharded program has `w@GRAD` and `w@BroadCast_0` for a `w` that it does not declare.
void Contents::nameByConvention(VarId var, Content& content) {
  const Variable& variable = program_[var];
  const std::size_t at = variable.name.find('@');
  if (at == std::string_view::npos || at == 0 || !variable.declared()) return;
  const std::string_view stem = variable.name.substr(0, at);
  const std::string_view rest = variable.name.substr(at);
  const bool isGradient = hasSubstring(rest, "@GRAD");
  if (!isGradient && !rest.starts_with("@BroadCast")) return;
  if (!content.parameters.empty() && content.isGradient == isGradient) return;
  if (const VarId owner = program_.find(variable.block, stem);
      program_[owner].declared() && !program_[owner].persistable) {
    return;
  }
  content.parameters = arena_.copy(std::span(&stem, 1));
  content.isGradient = isGradient;
}

void Contents::write(VarId var, Content content) {
  if (!var) return;
  nameByConvention(var, content);
  Content& stored = contents_[storage_.tensor(var)];
  if (content.members.empty()) content.members = stored.members;
  stored = content;
}

void Contents::apply(const Op& op, const std::optional<Collective>& collective) {
  if (op.is(Trait::Builtin, Trait::Feed, Trait::Reader, Trait::Optimizer)) return;
  if (!op.subBlocks.empty() && !op.is(Trait::TakesYields)) return;
  if (op.is(Trait::PassesOn)) return passOn(op);
  if (op.is(Trait::Fuses)) return fuse(op);
  compute(op, collective);
}

void Contents::compute(const Op& op, const std::optional<Collective>& collective) {
  operands_.clear();
  for (const VarId var : op.reads) {
    if (busy_.isInnerRead(op, var)) {
      operands_.push_back({&shapes_.of(var), digestOf("list")});
      continue;
    }
    if (!storage_.isList(var)) operands_.push_back(of(var));
    for (const VarId member : storage_.originalMembers(var)) operands_.push_back(of(member));
  }
  const bool receives = collective && collective->kind == Exchange::Receive;
  Digest identity = types_[op.typeIndex];
  bool varies = receives || op.is(Trait::Random);
  for (const Content& operand : operands_) {
    identity = mixed(identity, operand.identity);
    varies = varies || operand.identity != 0;
  }
  const bool sums = collective && collective->kind == Exchange::AllReduce &&
                    collective->reduction == Reduction::Sum;
  // One result is enough to tell whose it is, and a split into many would take quadratic time.
  const bool mayPassOn = op.outputs.size() <= 2 && op.writes.size() <= 2 && !op.is(Trait::Measures);
  std::size_t position = 0;
  for (const Slot& slot : op.outputs) {
    for (std::size_t i = 0; i < slot.vars.size(); ++i, ++position) {
      const shapes::Tensor& result = shapes_.result(op, position);
      Content content;
      if (op.is(Trait::Gradient)) {
        content = gradientIn(op, slot, i);
      } else if (mayPassOn) {
        content = passedOn(result);
      }
      content.tensor = &result;
      if (sums && !operands_.empty()) {
        content = operands_.front();
        noteSum(content, op);
        for (const VarId member : content.members) noteSum(contents_[storage_.tensor(member)], op);
      }
      content.identity = varies ? mixed(identity, position) : 0;
      write(slot.vars[i], content);
      const auto members = storage_.originalMembers(slot.vars[i]);
      for (std::size_t k = 0; k < std::min<std::size_t>(members.size(), result.memberCount); ++k) {
        write(members[k], {&result.members()[k], varies ? mixed(identity, position, k) : 0});
      }
    }
  }
}

/// A cast, a scaling or a sum of parts keeps a gradient, and a concatenation keeps several.
Content Contents::passedOn(const shapes::Tensor& result) {
  const shapes::Dim size = sizeOf(result);
  Content kept;
  std::vector<std::string_view> joined;
  shapes::Dim total = 0;
  bool alike = true;
  for (const Content& operand : operands_) {
    if (!operand.isGradient) continue;
    total = total + sizeOf(*operand.tensor);
    if (!kept.isGradient) {
      kept = operand;
      continue;
    }
    if (joined.empty()) joined.assign(kept.parameters.begin(), kept.parameters.end());
    joined.insert(joined.end(), operand.parameters.begin(), operand.parameters.end());
    alike = alike && std::ranges::equal(operand.parameters, kept.parameters);
    if (!operand.summed) kept.summed = {};
    if (operand.summedAgain) kept.summedAgain = operand.summedAgain;
  }
  if (!kept.isGradient && operands_.size() == 1) kept = operands_.front();
  kept.members = {};
  if (kept.parameters.empty()) return {};
  if (alike) return shapes::differ(size, sizeOf(*kept.tensor)) ? Content() : kept;
  if (total != size) return {};
  kept.parameters = arena_.copy(joined);
  return kept;
}

Content Contents::gradientIn(const Op& op, const Slot& output, std::size_t position) {
  const std::string_view suffix = formatRules(program_).gradientSuffix;
  if (!output.name.ends_with(suffix)) return {};
  const auto inputs = op.input(output.name.substr(0, output.name.size() - suffix.size()));
  if (position >= inputs.size()) return {};
  const Content& input = of(inputs[position]);
  if (input.isGradient || input.parameters.empty()) return {};
  return {.parameters = input.parameters, .isGradient = true};
}

void Contents::noteSum(Content& content, const Op& op) const {
  if (!content.isGradient) return;
  if (!content.summed || program_[content.summed].integer("ring_id") != op.integer("ring_id")) {
    if (!content.summedAgain) content.summed = op.id;
  } else if (!content.summedAgain) {
    content.summedAgain = op.id;
  }
}

void Contents::passOn(const Op& op) {
  const auto inputs = storage_.tensorsIn(op.inputs, "X");
  const auto outputs = storage_.tensorsIn(op.outputs, "Out");
  for (std::size_t i = 0; i < std::min(inputs.size(), outputs.size()); ++i) {
    write(outputs[i], of(inputs[i]));
  }
}

/// Its inputs may be the parameters, which only lend their shapes to the gradients.
void Contents::fuse(const Op& op) {
  const auto inputs = storage_.tensorsIn(op.inputs, "Input");
  const auto outputs = storage_.tensorsIn(op.outputs, "Output");
  const auto fused = storage_.tensorsIn(op.outputs, "FusedOutput");
  if (fused.empty()) return;
  Content buffer{.members = outputs};
  std::vector<std::string_view> parameters;
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    Content member = of(inputs[i]);
    if (i < outputs.size() && outputs[i]) {
      write(outputs[i], member);
      member = of(outputs[i]);
    }
    parameters.insert(parameters.end(), member.parameters.begin(), member.parameters.end());
    buffer.isGradient = buffer.isGradient || member.isGradient;
    buffer.identity = mixed(buffer.identity, member.identity);
  }
  buffer.parameters = arena_.copy(parameters);
  const auto position = std::ranges::find(op.writes, fused.front()) - op.writes.begin();
  if (position == std::ssize(op.writes)) return;
  buffer.tensor = &shapes_.result(op, position);
  if (fused.front()) contents_[storage_.tensor(fused.front())] = buffer;
}

}  // namespace proglint::job
