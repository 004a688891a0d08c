#include <algorithm>
#include <map>

#include "analysis/shapes/shapes.h"
#include "ops/traits.h"
#include "rules/context.h"
#include "rules/shape_findings.h"
#include "semantics/format_rules.h"
#include "semantics/forward_schemas.h"
#include "semantics/roles.h"
#include "semantics/tried_kernels.h"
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

/// The executor does without these, but the predictor reads them as they are: in the pass that
/// fuses a layer's product with its bias, and when it verifies an embedding.
bool predictorReadsRaw(RuleContext& context, const Op& op, const AttributeSchema& wanted) {
  const bool isFlag = op.is(Trait::RawTransposeFlags) &&
                      isOneOf(wanted.name, {"trans_x", "trans_y"}) && op.block.index() == 0 &&
                      context.program[op.firstInput("Y")].persistable;
  return (isFlag || (op.is(Trait::EmbeddingLookup) && wanted.name == "sparse")) &&
         context.facts.get<Roles>().isExport();
}

Fit fitOf(RuleContext& context, const Op& op, const Attribute& given,
          const AttributeSchema& wanted) {
  using enum AttributeType;
  constexpr std::int64_t kCurrentPirVersion = 4;
  if (given.type == wanted.type || given.type == Unknown || wanted.type == Unknown)
    return Fit::Exact;
  if (isAnyOf(given.type, {Var, Vars})) return wanted.acceptsTensor ? Fit::Exact : Fit::Refused;
  // An empty list has no element to be of the wrong type. Python writes it as integers, and a
  // control-flow gradient op has no checker that would give another form the right type.
  if (isList(wanted.type) && isList(given.type) && given.holdsNothing()) {
    const bool unchecked = op.is(Trait::Gradient) && !op.subBlocks.empty();
    return !unchecked || isAnyOf(given.type, {Ints, EmptyList}) ? Fit::Exact : Fit::Refused;
  }
  if (!formatRules(context.program).checksAttributes) {
    // Paddle reads it when it loads an export, and for an input that is fed.
    if (op.is(Trait::Feed) && wanted.name == "shape" && !op.writes.empty() &&
        context.program[op.writes.front()].persistable && !context.facts.get<Roles>().isExport())
      return Fit::Exact;
    // PIR converts nothing, but its loader patches older files.
    const bool patched = context.program.version < kCurrentPirVersion && wanted.type != Bool;
    if (patched && given.type == Scalars && wanted.type == Longs) return Fit::Exact;
    return widens(given.type, wanted.type) && (patched || isAnyOf(wanted.type, {Scalar, Scalars}))
               ? Fit::Exact
               : Fit::Refused;
  }
  if (wanted.name == "col" || predictorReadsRaw(context, op, wanted)) return Fit::Refused;
  // A gradient op has no checker that would convert it.
  if (op.is(Trait::Gradient) && wanted.type == Bool && wanted.required &&
      isOfChosenRelease(context.facts))
    return Fit::Refused;
  if (widens(given.type, wanted.type)) return Fit::Exact;
  return converts(given.type, wanted.type) ? Fit::Converted : Fit::Refused;
}

void reportMissing(RuleContext& context, const Op& op, const AttributeSchema& wanted) {
  context.report("{} has no attribute `{}`", op.type, wanted.name)
      .at(op)
      .detail(wanted.required ? "It has no default, so Paddle refuses the op."
                              : "The predictor's passes fail without it.")
      .help(fmt::format("set it, as {}", attributeTypeName(wanted.type)))
      .data("slot", wanted.name);
}

/// A gradient op is stored with the attributes of its day, and no later release adds defaults. That
/// is a fault only for who runs the program on a later one, which takes `--paddle` to know.
bool mayPredateAttribute(const Facts& facts, const Op& op) {
  return formatRules(facts.program).checksAttributes && op.is(Trait::Gradient) &&
         op.subBlocks.empty() && facts.options.release == nullptr && !isOfChosenRelease(facts);
}

/// For each op type, its first op that lacks an attribute, and that attribute.
using Outdated = std::map<std::string_view, std::pair<const Op*, std::string_view>>;

void reportOutdated(RuleContext& context, const Op& op, std::string_view attribute) {
  context
      .report("{} has no attribute `{}`, which Paddle {} needs", op.type, attribute,
              context.facts.opSet.release().name)
      .at(op)
      .severity(Severity::Warning)
      .detail("The release that wrote the program may run it; this one fails here.")
      .help("build and save the program with the release that will run it")
      .data("slot", attribute);
}

void reportMistyped(RuleContext& context, const Op& op, const Attribute& given,
                    AttributeType wanted, Fit fit) {
  context
      .report("attribute `{}` of {} is {}, not {}", given.name, op.type,
              given.type == AttributeType::Scalars ? "a mixed list" : attributeTypeName(given.type),
              attributeTypeName(wanted))
      .at(op)
      .severity(fit == Fit::Refused ? Severity::Error : Severity::Warning)
      .detail(fit == Fit::Refused ? "Paddle fails or crashes when it reads the attribute."
                                  : "Paddle's executor converts it, but passes and converters that "
                                    "read the file may not.")
      .help(fmt::format("store it as {}", attributeTypeName(wanted)))
      .data("slot", given.name)
      .data("given", attributeTypeName(given.type))
      .data("expected", attributeTypeName(wanted));
}

/// A gradient op carries all of its forward op's attributes. Where its kernel is known, so are
/// those that matter; elsewhere any may be read, though none need be there. What trying the op
/// showed comes before either.
std::vector<AttributeSchema> attributesThatMatter(RuleContext& context, const Op& op) {
  const OpSchema* own = context.facts.schema(op);
  if (own == nullptr) return {};
  const KernelNeeds& tried = context.facts.get<TriedKernels>().of(op);
  std::vector<AttributeSchema> all;
  const auto add = [&](const AttributeSchema& one) {
    if (!contains(tried.unreadAttributes, one.name) &&
        std::ranges::find(all, one.name, &AttributeSchema::name) == all.end()) {
      all.push_back(one);
    }
  };
  std::ranges::for_each(own->attributes, add);
  const OpSchema* forward = context.facts.get<ForwardSchemas>().of(op);
  for (AttributeSchema read : tried.readAttributes) {
    if (const auto* inherited = forward != nullptr ? forward->attribute(read.name) : nullptr) {
      read.type = inherited->type;
      read.acceptsTensor = inherited->acceptsTensor;
    }
    add(read);
  }
  if (forward == nullptr || own->kernelInputs == KernelInputs::Signature) return all;
  for (AttributeSchema inherited : forward->attributes) {
    inherited.required = false;
    add(inherited);
  }
  return all;
}

/// False if it gave an error.
bool checkTypes(RuleContext& context, const Op& op, std::span<const AttributeSchema> declared,
                Outdated& outdated) {
  bool sound = true;
  for (const AttributeSchema& wanted : declared) {
    if (const Attribute* given = op.attribute(wanted.name)) {
      const Fit fit = fitOf(context, op, *given, wanted);
      if (fit != Fit::Exact) reportMistyped(context, op, *given, wanted.type, fit);
      sound = sound && fit != Fit::Refused;
    } else if (wanted.required && mayPredateAttribute(context.facts, op)) {
      outdated.try_emplace(op.type, &op, wanted.name);
    } else if (wanted.required || predictorReadsRaw(context, op, wanted)) {
      reportMissing(context, op, wanted);
      sound = false;
    }
  }
  return sound;
}

void check(RuleContext& context) {
  IdMap<OpId, bool> refused(context.program.ops.size());
  Outdated outdated;
  const auto declared =
      perOpType(context.program, [&](const Op& op) { return attributesThatMatter(context, op); });
  for (const Op& op : context.program.ops) {
    if (context.facts.schema(op) != nullptr && !context.hasErrorAt(op))
      refused[op.id] = !checkTypes(context, op, declared[op.typeIndex], outdated);
  }
  for (const auto& [type, first] : outdated) reportOutdated(context, *first.first, first.second);
  for (const ShapeProblem* found : problemsToReport(context, ShapeProblem::Kind::Attribute)) {
    const ShapeProblem& problem = *found;
    const Op& op = context.program[problem.op];
    if (refused[op.id]) continue;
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
        "float, it is a warning: other readers of the file may not. It is also a warning if a "
        "gradient op that another release wrote lacks an attribute that this release needs, unless "
        "`--paddle` is given. Paddle's errors include `Attribute (out_dtype) is not set "
        "correctly`, `Cannot get attribute (strides) by type`, `Not found strides in attr_map` and "
        "`Type of attribute: strides is not right`, each with the name of the attribute.",
    .example =
        "A convolution has `strides: 2` where a list is needed, or a softmax has axis 7 on a "
        "tensor of rank 4.",
    .remedy = "Set the attribute with the type and range that the op declares.",
    .check = check,
};

}  // namespace proglint::rules::bad_attribute
