#include "targets/pitfalls/condition.h"

#include <algorithm>
#include <optional>
#include <variant>

#include "analysis/shapes/shapes.h"
#include "ops/traits.h"
#include "semantics/def_use.h"
#include "semantics/format_rules.h"
#include "support/contains.h"
#include "support/sorted_rows.h"
#include "support/text.h"
#include "targets/pitfalls/named_tests.h"
#include "targets/profile.h"

namespace proglint {
namespace {

using Numbers = std::vector<double>;
/// Nothing is known of the first.
using Reading = std::variant<std::monostate, std::string_view, Numbers>;

Numbers asNumbers(std::span<const std::int64_t> integers) {
  Numbers numbers;
  for (const std::int64_t integer : integers) numbers.push_back(static_cast<double>(integer));
  return numbers;
}

Reading readAttribute(const Attribute* attribute) {
  if (attribute == nullptr) return {};
  if (const auto text = attribute->text()) return *text;
  const auto reals = attribute->reals();
  return reals.empty() ? asNumbers(attribute->integers()) : Numbers(reals.begin(), reals.end());
}

VarId variableIn(const Link& link, std::string_view slot) {
  const Op& op = *link.op;
  if (slot == "previous") return link.previous;
  if (slot == "out") return op.writes.empty() ? VarId() : op.writes.front();
  if (slot != "other") return op.firstInput(slot);
  if (op.reads.size() != 2) return {};
  return op.reads[op.reads[0] == link.previous ? 1 : 0];
}

/// "none", "parameter" (also a reshaped one), "constant" or "computed".
std::string_view originOf(Facts& facts, VarId var) {
  if (!var) return "none";
  const Op* producer = producerOf(facts, var);
  if (producer != nullptr && producer->is(Trait::Reshapes) && !producer->reads.empty()) {
    var = producer->reads.front();
    producer = producerOf(facts, var);
  }
  if (producer == nullptr) return facts.program[var].persistable ? "parameter" : "computed";
  if (producer->is(Trait::Parameter)) return "parameter";
  return producer->reads.empty() && producer->attribute("value") != nullptr ? "constant"
                                                                            : "computed";
}

/// A ProgramDesc's kernels go by what a tensor holds, whatever it is declared as.
DataType typeAtRunTime(Facts& facts, VarId var, const Type& declared) {
  if (formatRules(facts.program).trustsDeclaredTypes || producerOf(facts, var) == nullptr)
    return declared.dataType;
  const shapes::Tensor& held = facts.get<Shapes>().of(var);
  return held.trusted && held.dataType != DataType::Unknown ? held.dataType : declared.dataType;
}

Reading readVariable(Facts& facts, std::string_view function, VarId var) {
  if (function == "origin") return originOf(facts, var);
  if (function == "from" || function == "value") {
    const Op* producer = producerOf(facts, var);
    if (producer == nullptr) return function == "from" ? Reading("none") : Reading();
    if (function == "from") return producer->type;
    return producer->reads.empty() ? readAttribute(producer->attribute("value")) : Reading();
  }
  const Type& type = tensorTypeOf(facts.program, var);
  if (!type.hasShape) return {};
  if (function == "type") return dataTypeName(typeAtRunTime(facts, var, type));
  if (function == "rank") return Numbers{static_cast<double>(type.dims.size())};
  if (function == "shape") return asNumbers(type.dims);
  return {};
}

bool compares(const Numbers& numbers, std::string_view relation,
              std::span<const std::string_view> values) {
  Numbers bounds;
  for (std::string_view value : values) bounds.push_back(takeNumber(value).value_or(0));
  const auto isAmong = [&](double number) { return contains(bounds, number); };
  if (relation == "=") return std::ranges::all_of(numbers, isAmong);
  if (relation == "!=") return std::ranges::none_of(numbers, isAmong);
  return std::ranges::any_of(numbers, [&](double number) {
    return relation == "<" ? number < bounds.front() : number > bounds.front();
  });
}

}  // namespace

const Op* producerOf(Facts& facts, VarId var) {
  const OpId writer = var ? facts.get<DefUse>().soleWriter(var) : OpId();
  return writer ? &facts.program[writer] : nullptr;
}

const Type& tensorTypeOf(const Program& program, VarId var) {
  const Type& whole = program[var].type;
  return whole.members().empty() ? whole : whole.members().front();
}

Condition::Condition(std::string_view word) {
  const std::size_t mark = word.find_first_of("!=<>");
  subject_ = word.substr(0, mark);
  if (mark == std::string_view::npos) return;
  relation_ = word.substr(mark, word[mark] == '!' ? 2 : 1);
  values_ = split(word.substr(mark + relation_.size()), '|');
  if (subject_.ends_with(')')) {
    function_ = takeUntil(subject_, '(');
    subject_.remove_suffix(1);
  }
}

bool Condition::holds(Facts& facts, const Link& link) const {
  if (relation_.empty()) return passesNamedTest(subject_, facts, link);
  const Reading reading = function_.empty()
                              ? readAttribute(link.op->attribute(subject_))
                              : readVariable(facts, function_, variableIn(link, subject_));
  if (std::holds_alternative<std::monostate>(reading)) return false;
  if (values_.front().starts_with('@')) {
    const Reading other =
        readVariable(facts, function_, variableIn(link, values_.front().substr(1)));
    return other.index() == reading.index() && (other == reading) == (relation_ == "=");
  }
  if (const auto* text = std::get_if<std::string_view>(&reading)) {
    return contains(values_, *text) == (relation_ == "=");
  }
  return compares(std::get<Numbers>(reading), relation_, values_);
}

}  // namespace proglint
