// Runs the rows of shape_tables/formulas.txt.

#include <bit>
#include <charconv>
#include <stdexcept>
#include <utility>

#include "analysis/shapes/functions/families.h"
#include "support/contains.h"
#include "support/text.h"

namespace proglint::shapes {
namespace {

/// One statement of a formula, which is worked out as it is read.
class FormulaReader {
 public:
  FormulaReader(Call& call, std::string_view statement) : call_(call), rest_(statement) {}

  void requireEquality() {
    checks_ = true;
    const Dim left = sum();
    const Tensor first = std::exchange(lastOperand_, {});
    expect("==");
    const Dim right = sum();
    if (lastOperand_.ranked && lastOperand_.var != first.var) {
      agree(call_, first, left, lastOperand_, right, "sizes that must match");
    } else if (differ(left, right)) {
      call_.conflict(first, "needs a size of {} where {} has {}", right.value(), call_.show(first),
                     left.value());
    }
  }

  void setResult() {
    const std::string_view slots = word();
    expect("=");
    const Tensor result = tensor();
    for (const std::string_view slot : split(slots, '|')) call_.out({slot, slot}, result);
  }

  /// A slot that is filled, a flag that is set, or an attribute with a value.
  bool holds() {
    const std::string_view name = word();
    if (!take("=")) return filled(name).has_value() || call_.op.flag(name);
    if (const auto text = call_.op.text(name)) return *text == rest_;
    return call_.number({{name, name}}, 0) == factor();
  }

 private:
  bool take(std::string_view token) {
    while (rest_.starts_with(' ')) rest_.remove_prefix(1);
    if (!rest_.starts_with(token)) return false;
    rest_.remove_prefix(token.size());
    return true;
  }

  void expect(std::string_view token) {
    if (!take(token)) throw std::logic_error(fmt::format("a formula lacks `{}`: {}", token, rest_));
  }

  /// A name, or several with `|` between them.
  std::string_view word() {
    take("");
    const std::string_view name = rest_.substr(0, rest_.find_first_of(" .,:=[]()"));
    rest_.remove_prefix(name.size());
    return name;
  }

  std::optional<std::int64_t> literal() {
    std::int64_t value = 0;
    const auto [end, error] = std::from_chars(rest_.data(), rest_.data() + rest_.size(), value);
    rest_.remove_prefix(end - rest_.data());
    return error == std::errc() ? std::optional(value) : std::nullopt;
  }

  [[nodiscard]] std::optional<Key> filled(std::string_view slots) const {
    for (const std::string_view slot : split(slots, '|')) {
      if (call_.has({slot, slot})) return Key(slot, slot);
    }
    return std::nullopt;
  }

  std::span<const Tensor> operands(std::string_view slots) {
    const auto slot = filled(slots);
    if (!slot) throw Abandoned{Cause::Fault};
    return call_.tensorsIn(*slot);
  }

  Key attributeKey() {
    const auto names = split(word(), '|');
    const Key key(names.front(), names.back());
    // The table holds no defaults.
    if (!call_.has(key) && call_.op.attribute(call_.spelling(key)) == nullptr) throw Abandoned{};
    return key;
  }

  DataType elementType(std::string_view name) {
    if (take("(")) {
      const DataType type = operands(word()).front().dataType;
      expect(")");
      return name == "real" ? realType(type) : complexType(type);
    }
    if (name.starts_with('$'))
      return call_.dataType({name.substr(1), name.substr(1)}, DataType::Int64);
    const DataType named = dataTypeNamed(name);
    return named != DataType::Unknown ? named : operands(name).front().dataType;
  }

  Tensor tensor() {
    const std::string_view name = word();
    if (rest_.empty()) return Call::like(operands(name).front());
    const DataType type = elementType(name);
    expect("[");
    Dims dims;
    while (!take("]")) {
      const std::string_view item = rest_.substr(0, rest_.find_first_of(",]"));
      if (hasSubstring(item, ":") && !hasSubstring(item, "#")) {
        dims.append(spread());
      } else {
        dims.add(sum());
      }
      take(",");
    }
    return call_.tensor(type, dims);
  }

  /// `$shape:` or `X.1:-1`.
  Dims spread() {
    if (take("$")) {
      Dims all = call_.numbers({attributeKey()});
      expect(":");
      return all;
    }
    const Tensor operand = operands(word()).front();
    expect(".");
    return range(operand.dims, literal());
  }

  DimSpan range(DimSpan dims, std::optional<std::int64_t> start) {
    expect(":");
    const std::int64_t from = start.value_or(0);
    std::int64_t to = literal().value_or(std::ssize(dims));
    if (to < 0) to += std::ssize(dims);
    if (from > to || to > std::ssize(dims)) throw Abandoned{Cause::Fault};
    return dims.subspan(from, to - from);
  }

  Dim attributeValue() {
    const Key key = attributeKey();
    if (!take(".")) return call_.number({key}, 0);
    const Dims all = call_.numbers({key});
    if (take("#")) return std::ssize(all);
    const auto index = static_cast<std::size_t>(literal().value_or(0));
    if (index >= all.size()) throw Abandoned{Cause::Fault};
    return all[index];
  }

  Dim sizeOf(std::string_view slots) {
    lastOperand_ = operands(slots).front();
    expect(".");
    const DimSpan dims = lastOperand_.dims;
    if (take("#")) return product(range(dims, literal()));
    const std::int64_t index = literal().value_or(0);
    const auto least = static_cast<std::size_t>(index < 0 ? -index : index + 1);
    if (checks_) requireRank(call_, lastOperand_, least, kMaxRank);
    if (dims.size() < least) throw Abandoned{Cause::Fault};
    return dims[index < 0 ? dims.size() - least : least - 1];
  }

  // NOLINTBEGIN(misc-no-recursion): as deep as the table's own parentheses.
  Dim applied(std::string_view function) {
    Dim value;
    if (function == "count") {
      value = std::ssize(operands(word()));
    } else if (function == "sequences") {
      const bool hasLod = call_.program[operands(word()).front().var].type.lodLevel > 0;
      value = hasLod ? call_.dataDependent() : 1;
    } else {
      value = sum();
    }
    if (function == "upto") value = call_.dataDependent(value);
    if (function == "min" && take(",")) value = smaller(value, sum());
    if (function == "bits" && !value.known()) throw Abandoned{Cause::Data};
    if (function == "bits")
      value = static_cast<std::int64_t>(std::bit_width(static_cast<std::uint64_t>(value.value())));
    expect(")");
    return value;
  }

  Dim factor() {
    if (take("?")) return call_.dataDependent();
    if (take("$")) return attributeValue();
    if (const auto number = literal()) return *number;
    const std::string_view name = word();
    return take("(") ? applied(name) : sizeOf(name);
  }

  Dim term() {
    for (Dim value = factor();;) {
      if (take("*")) {
        value = value * factor();
      } else if (take("/")) {
        value = value / factor();
      } else {
        return value;
      }
    }
  }

  Dim sum() {
    for (Dim value = term();;) {
      if (take("+")) {
        value = value + term();
      } else if (take("-")) {
        value = value - term();
      } else {
        return value;
      }
    }
  }
  // NOLINTEND(misc-no-recursion)

  Call& call_;
  std::string_view rest_;
  Tensor lastOperand_;
  /// An operand that lacks an axis is then a fault, and not just a form that the formula lacks.
  bool checks_ = false;
};

void runFormulaStatement(Call& call, std::string_view statement) {
  for (const std::string_view keyword : {" if ", " unless "}) {
    const std::size_t at = statement.find(keyword);
    if (at == std::string_view::npos) continue;
    const bool holds = FormulaReader(call, statement.substr(at + keyword.size())).holds();
    if (holds != (keyword == " if ")) return;
    statement = statement.substr(0, at);
  }
  FormulaReader reader(call, statement);
  hasSubstring(statement, "==") ? reader.requireEquality() : reader.setResult();
}

}  // namespace

void inferByFormula(Call& call) {
  for (const std::string_view line : split(findFamily(call.op, call.name).formula, '\n')) {
    for (const std::string_view statement : split(line, ';')) runFormulaStatement(call, statement);
  }
}

}  // namespace proglint::shapes
