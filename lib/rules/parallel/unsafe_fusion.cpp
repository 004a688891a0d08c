#include <algorithm>

#include "ops/traits.h"
#include "rules/context.h"
#include "semantics/format_rules.h"
#include "semantics/storage.h"
#include "support/contains.h"

namespace proglint::rules::unsafe_fusion {
namespace {

struct Flaw {
  std::string_view kind;
  Severity severity = Severity::Error;
  /// Completes "a member of a fused buffer, `x`, ...".
  std::string what;
  std::string_view consequence;
};

DataType bufferTypeOf(const Op& op) {
  if (const auto code = op.integer("dtype")) return dataTypeFromCode(*code);
  return dataTypeNamed(op.text("dtype").value_or(""));
}

bool isDynamic(const Type& type) {
  return std::ranges::any_of(type.dims, [](std::int64_t dim) { return dim < 0; });
}

/// `source` gives the member its size, and with `copy_data` its content. It is often the parameter,
/// which mixed precision keeps in another type than the gradient.
std::optional<Flaw> flawOf(const Type& source, const Type& member, DataType bufferType,
                           bool copies) {
  if (member.kind == VarKind::SelectedRows || source.kind == VarKind::SelectedRows) {
    return Flaw{"sparse", Severity::Error, "is sparse (selected rows)",
                "Only dense tensors can share a buffer; Paddle fails on this op."};
  }
  for (const DataType type : {member.dataType, copies ? source.dataType : member.dataType}) {
    if (type == bufferType || type == DataType::Unknown || bufferType == DataType::Unknown)
      continue;
    return Flaw{
        "dtype", Severity::Error,
        fmt::format("is {}, but the buffer is {}", dataTypeName(type), dataTypeName(bufferType)),
        "An op on the whole buffer misses or corrupts it, and Paddle reports nothing."};
  }
  if (contains(source.dims, 0)) {
    return Flaw{"empty", Severity::Error, "has no elements",
                "Paddle refuses to allocate space for an empty tensor."};
  }
  constexpr std::string_view kOutgrows =
      "If it grows larger than its space, Paddle moves it out of the buffer, and an op on the "
      "whole buffer misses it.";
  if (isDynamic(member) || isDynamic(source)) {
    return Flaw{"dynamic", Severity::Warning,
                "has the dynamic shape " + formatDims((isDynamic(member) ? member : source).dims),
                kOutgrows};
  }
  if (!source.dims.empty() && elementCount(member.dims) > elementCount(source.dims)) {
    return Flaw{"size", Severity::Warning,
                fmt::format("has the shape {}, but gets the space of {}", formatDims(member.dims),
                            formatDims(source.dims)),
                kOutgrows};
  }
  return std::nullopt;
}

void checkBuffer(RuleContext& context, const Op& op) {
  const Program& program = context.program;
  const auto& storage = context.facts.get<Storage>();
  const auto sources = storage.tensorsIn(op.inputs, "Input");
  const auto members = storage.tensorsIn(op.outputs, "Output");
  if (!formatRules(program).positionalOperands && sources.size() != members.size()) {
    context.report("{} has {} inputs for {} members", op.type, sources.size(), members.size())
        .at(op)
        .help("give each member one input of its size")
        .data("flaw", "count");
    return;
  }
  const DataType bufferType = bufferTypeOf(op);
  const bool copies = op.flag("copy_data");
  std::vector<std::string_view> reported;
  for (std::size_t i = 0; i < sources.size(); ++i) {
    // PIR numbers a member only if something takes it out of the list.
    const bool named = i < members.size() && members[i];
    if (!named && !copies) continue;
    const Variable& member = program[named ? members[i] : sources[i]];
    // PIR declares a member like its source, whatever it is going to hold.
    const DataType wanted =
        !formatRules(program).declaresVariables && !copies ? DataType::Unknown : bufferType;
    const auto flaw = flawOf(program[sources[i]].type, member.type, wanted, copies);
    if (!flaw || contains(reported, flaw->kind)) continue;
    reported.push_back(flaw->kind);
    context.report("`{}` in a fused buffer {}", member.displayName(), flaw->what)
        .at(op)
        .about(member.id)
        .severity(flaw->severity)
        .detail(std::string(flaw->consequence))
        .help(flaw->kind == "dtype" ? "use one buffer for each data type"
                                    : "leave it out of the buffer, and reduce it on its own")
        .data("flaw", flaw->kind);
  }
}

void check(RuleContext& context) {
  if (!context.program.has(Trait::Fuses)) return;
  for (const Op& op : context.program.ops) {
    if (op.is(Trait::Fuses) && !context.hasErrorAt(op)) checkBuffer(context, op);
  }
}

}  // namespace

extern const Rule kRule{
    .name = "unsafe-fusion",
    .group = Group::Parallel,
    .severity = Severity::Error,
    .milder = Severity::Warning,
    .summary = "A fused buffer has a member that cannot be stored in it.",
    .why =
        "`coalesce_tensor` lays tensors out in one buffer, so that one all-reduce serves them all. "
        "A sparse or empty member makes it fail, and a member of another type is updated wrongly "
        "with no message. A member whose size is dynamic, or larger than that of its input, is a "
        "warning: Paddle moves it out of the buffer once it needs more space.",
    .example = "A float64 gradient is among the outputs of a float32 `coalesce_tensor`.",
    .remedy = "Fuse only dense gradients of fixed size, in one buffer for each data type.",
    .check = check,
};

}  // namespace proglint::rules::unsafe_fusion
