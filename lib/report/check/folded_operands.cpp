#include "report/check/folded_operands.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <iterator>
#include <utility>

#include "ops/traits.h"

namespace proglint {
namespace {

/// Enough for a size along each dimension.
constexpr std::size_t kMostFoldedElements = 9;

bool isShortList(const Attribute& value) {
  return !value.real() && value.type != AttributeType::Unknown && value.reals().empty() &&
         value.integers().size() <= kMostFoldedElements;
}

/// A larger tensor of one number keeps its row, which shows its size.
bool isSmallConstant(const Program& program, const Op& op) {
  if (!op.is(Trait::Constant) || op.is(Trait::InPlace) || op.writes.size() != 1) return false;
  const Attribute* value = op.attribute("value");
  if (value == nullptr) return false;
  return value->real() ? elementCount(program[op.writes.front()].type.dims) == 1
                       : isShortList(*value);
}

void appendWhole(std::string& out, std::int64_t number) {
  const fmt::format_int text(number);
  out.append(text.data(), text.size());
}

}  // namespace

bool bringsParameter(const Program& program, const Op& op) {
  return op.writes.size() == 1 && (op.is(Trait::Parameter) ||
                                   (op.is(Trait::Feed) && program[op.writes.front()].persistable));
}

void appendConstant(std::string& out, const Op& op) {
  const Attribute* value = op.attribute("value");
  if (value == nullptr) return;
  if (const auto real = value->real()) {
    // Most are counts, which `g` writes the same, but slowly.
    const bool isCount = !std::signbit(*real) && *real < 1e6 && std::trunc(*real) == *real;
    if (isCount) return appendWhole(out, static_cast<std::int64_t>(*real));
    fmt::format_to(std::back_inserter(out), "{:g}", *real);
  } else if (isShortList(*value)) {
    out += '[';
    for (const std::int64_t element : value->integers()) {
      if (out.back() != '[') out += ',';
      appendWhole(out, element);
    }
    out += ']';
  }
}

FoldedOperands::FoldedOperands(Facts& facts)
    : program_(facts.program), uses_(facts.get<DefUse>()), hidden_(program_.ops.size()) {
  // What a loop carries, a region yields or the model returns is a value in its own right.
  const auto takesAsArgument = [&](const Use& use) {
    const Op& reader = program_[use.op];
    return reader.subBlocks.empty() && !reader.is(Trait::Yield, Trait::Fetch, Trait::Pushes) &&
           reader.reads.size() <= 2 * kMostFoldedElements;
  };
  const auto isArgument = [&](VarId value) {
    const auto readers = uses_.readers(value);
    return !readers.empty() && std::ranges::all_of(readers, takesAsArgument);
  };
  for (const Op& op : program_.ops) {
    const bool isList = op.is(Trait::MakesList) && op.writes.size() == 1;
    hidden_[op.id] = bringsParameter(program_, op) ||
                     ((isList || isSmallConstant(program_, op)) && isArgument(op.writes.front()));
  }
}

bool FoldedOperands::isFoldedConstant(VarId value) const {
  const OpId writer = uses_.soleWriter(value);
  return writer && hidden_[writer] && program_[writer].is(Trait::Constant);
}

bool FoldedOperands::showsConstant(VarId value) const {
  const OpId writer = uses_.soleWriter(value);
  if (!writer || !hidden_[writer]) return false;
  const auto members = program_[writer].reads;
  return program_[writer].is(Trait::Constant) ||
         (members.size() <= 2 * kMostFoldedElements &&
          std::ranges::any_of(members, [&](VarId member) { return isFoldedConstant(member); }));
}

void FoldedOperands::appendOperand(std::string& out, VarId value) const {
  const Op& writer = program_[uses_.soleWriter(value)];
  if (writer.is(Trait::Constant)) return appendConstant(out, writer);
  char separator = '[';
  for (const VarId member : writer.reads) {
    out += std::exchange(separator, ',');
    if (isFoldedConstant(member)) {
      appendConstant(out, program_[uses_.soleWriter(member)]);
    } else {
      out += program_[member].name;
    }
  }
  out += ']';
}

void FoldedOperands::appendConstants(std::string& out, const Op& op) const {
  char separator = '(';
  if (op.is(Trait::Constant)) {
    appendConstant(out += std::exchange(separator, ','), op);
  }
  for (const VarId value : op.reads) {
    if (showsConstant(value)) appendOperand(out += std::exchange(separator, ','), value);
  }
  if (separator == ',') out += ')';
}

}  // namespace proglint
