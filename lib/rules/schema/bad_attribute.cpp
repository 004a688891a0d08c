#include "analysis/roles.h"
#include "analysis/shapes.h"
#include "rules/context.h"
#include "support/contains.h"

namespace proglint::rules::bad_attribute {
namespace {

enum class Fit : std::uint8_t { Exact, Converted, Refused };

bool isAnyOf(AttributeType type, std::initializer_list<AttributeType> choices) {
  return contains(choices, type);
}

/// Paddle itself wrote these narrower types in older releases, so they count as exact.
bool widens(AttributeType given, AttributeType wanted) {
  using enum AttributeType;
  switch (wanted) {
    case Bool:
    case Long:
      return given == Int;
    case Longs:
      return given == Ints;
    case Double:
      return given == Float;
    case Doubles:
      return given == Floats;
    case Scalar:
      return isAnyOf(given, {Int, Long, Float, Double, Bool, String});
    case Scalars:
      return isAnyOf(given, {Ints, Longs, Floats, Doubles, Bools});
    default:
      return false;
  }
}

/// What a ProgramDesc's attribute checker turns into another sort of number.
bool converts(AttributeType given, AttributeType wanted) {
  using enum AttributeType;
  switch (wanted) {
    case Bool:
    case Long:
      return given == Float;
    case Float:
    case Double:
      return isAnyOf(given, {Int, Long});
    case Longs:
      return given == Floats;
    case Doubles:
      return given == Ints;
    default:
      return false;
  }
}

bool isList(AttributeType type) {
  using enum AttributeType;
  return isAnyOf(type, {Ints, Longs, Floats, Doubles, Bools, Strings, Scalars, Blocks, EmptyList});
}

Fit fitOf(const Attribute& given, const AttributeSchema& wanted, bool isPir) {
  using enum AttributeType;
  if (isPir && wanted.type == Bool && given.type == Int) return Fit::Refused;
  if (given.type == wanted.type || given.type == Unknown || wanted.type == Unknown ||
      widens(given.type, wanted.type)) {
    return Fit::Exact;
  }
  if (isAnyOf(given.type, {Var, Vars})) return wanted.acceptsTensor ? Fit::Exact : Fit::Refused;
  // An empty list has no element to be of the wrong type.
  if (isList(given.type) && isList(wanted.type) && given.integers().empty() &&
      given.reals().empty() && given.texts().empty()) {
    return Fit::Exact;
  }
  return !isPir && converts(given.type, wanted.type) ? Fit::Converted : Fit::Refused;
}

/// The executor has defaults for these, but the predictor's passes read them without one.
bool predictorNeeds(RuleContext& context, const Op& op, const AttributeSchema& wanted) {
  return op.type == "matmul_v2" && isOneOf(wanted.name, {"trans_x", "trans_y"}) &&
         op.block.index() == 0 && context.facts.get<Roles>().isExport();
}

/// False if it gave an error.
bool checkAttribute(RuleContext& context, const Op& op, const AttributeSchema& wanted) {
  const Attribute* given = op.attribute(wanted.name);
  if (given == nullptr) {
    if (!wanted.required && !predictorNeeds(context, op, wanted)) return true;
    context.report("{} has no attribute `{}`", op.type, wanted.name)
        .at(op)
        .detail(wanted.required ? "It has no default, so Paddle refuses the op."
                                : "The predictor's passes fail without it.")
        .help(fmt::format("set it, as {}", attributeTypeName(wanted.type)))
        .data("slot", wanted.name);
    return false;
  }
  Fit fit = fitOf(*given, wanted, context.program.isPir());
  // Feed and fetch columns are read before any conversion.
  if (given->type != wanted.type && wanted.name == "col") fit = Fit::Refused;
  if (fit == Fit::Exact) return true;
  context
      .report("attribute `{}` of {} is {}, not {}", wanted.name, op.type,
              attributeTypeName(given->type), attributeTypeName(wanted.type))
      .at(op)
      .severity(fit == Fit::Refused ? Severity::Error : Severity::Warning)
      .detail(fit == Fit::Refused ? "Paddle fails or crashes when it reads the attribute."
                                  : "Paddle's executor converts it, but passes and converters that "
                                    "read the file may not.")
      .help(fmt::format("store it as {}", attributeTypeName(wanted.type)))
      .data("slot", wanted.name)
      .data("given", attributeTypeName(given->type))
      .data("expected", attributeTypeName(wanted.type));
  return fit != Fit::Refused;
}

void check(RuleContext& context) {
  IdMap<OpId, bool> refused(context.program.ops.size());
  for (const Op& op : context.program.ops) {
    const OpSchema* schema = context.facts.schema(op);
    if (schema == nullptr || context.hasErrorAt(op)) continue;
    for (const AttributeSchema& wanted : schema->attributes) {
      if (!checkAttribute(context, op, wanted)) refused[op.id] = true;
    }
  }
  for (const ShapeProblem& problem : context.facts.get<Shapes>().problems()) {
    const Op& op = context.program[problem.op];
    if (problem.kind != ShapeProblem::Kind::Attribute || context.hasErrorAt(op) || refused[op.id])
      continue;
    context.report(problem.message)
        .at(op)
        .detail("Paddle fails when it reaches this op.")
        .help(fmt::format("correct `{}`, or the input if that is what changed", problem.attribute))
        .data("slot", problem.attribute);
  }
}

}  // namespace

extern const Rule kRule{
    .name = "bad-attribute",
    .group = Group::Schema,
    .severity = Severity::Error,
    .milder = Severity::Warning,
    .summary = "An attribute is missing, of the wrong type, or has a value that the op refuses.",
    .why =
        "Paddle refuses an op that lacks an attribute with no default, and fails or crashes on one "
        "of another type or out of range. Where it converts the value, as from an integer to a "
        "float, it is a warning: other readers of the file may not.",
    .example =
        "A convolution has `strides: 2` where a list is needed, or a softmax has axis 7 on a "
        "tensor of rank 4.",
    .remedy = "Set the attribute with the type and range that the op declares.",
    .check = check,
};

}  // namespace proglint::rules::bad_attribute
