#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "edit/convert/draft.h"
#include "ops/counterpart.h"

namespace proglint {

/// What each PIR value became: one variable, or the members of a list.
using Bindings = IdMap<VarId, Refs>;

/// One PIR op on its way into a draft. Whatever an adapter takes, it answers for; `translate`
/// writes the rest by the tables, and nothing that neither could place is ever dropped.
///
/// Every member may throw NoEquivalent.
class OpConversion {
 public:
  OpConversion(const Program& source, const Op& converted, const Counterpart& names, Draft& into,
               Bindings& bindings);

  /// The operand's variable, or none if it is absent.
  [[nodiscard]] Ref peek(std::string_view operand) const;
  /// The same, and `translate` leaves it out. It must be there.
  Ref take(std::string_view operand);
  Refs takeAll(std::string_view operand);
  /// Null if there is none. `translate` leaves it out.
  const Attribute* takeAttribute(std::string_view name);

  /// Makes `translate` use another variable for an operand.
  void replace(std::string_view operand, Ref var);
  /// These give the ProgramDesc op a slot or an attribute, by its own name.
  void setInput(std::string_view slot, Refs vars);
  void setOutput(std::string_view slot, Refs vars);
  void set(std::string_view attribute, const Attribute::Value& value);
  /// Writes another ProgramDesc op that has the same names.
  void setType(std::string_view type) { made_.type = type; }

  void translate();

  [[nodiscard]] const Type& resultType(std::size_t position = 0) const;
  [[nodiscard]] Ref result(std::size_t position = 0) const;
  void setResult(Ref var, std::size_t position = 0) { setResults({var}, position); }
  /// The members of a list.
  void setResults(Refs vars, std::size_t position = 0);
  /// The elements of a variable, as an attribute; it holds nothing unless `isConstant`.
  [[nodiscard]] Attribute constant(Ref var) const { return {.value = draft[var].constant}; }
  [[nodiscard]] bool isConstant(Ref var) const { return var && draft[var].constant.index() != 0; }
  [[nodiscard]] const Type& typeOf(Ref var) const { return draft[var].type; }

  /// Refuses an attribute that was neither taken nor translated, unless it does nothing.
  void finish();

  const Op& op;
  Draft& draft;

 private:
  struct Operand {
    std::string_view name;
    Refs vars;
    bool isList = false;
    bool taken = false;
  };

  Operand& operandNamed(std::string_view name);
  [[nodiscard]] bool has(std::string_view attribute) const;
  [[nodiscard]] bool doesNothing(const Attribute& attribute) const;
  void translateOperand(const Operand& operand, const OpForm& form);
  bool becomesAttribute(const Operand& operand, const OpForm& form, bool mayRound);
  bool fillsTensorSlot(const Operand& operand, const OpForm& form);
  Refs singleNumbers(const Operand& operand);
  void translateAttribute(const Attribute& attribute, const OpForm& form);
  void translateResults(const OpForm& form);

  const Program& source_;
  const Counterpart& counterpart_;
  Bindings& bindings_;
  std::vector<Operand> operands_;
  std::vector<std::string_view> takenAttributes_;
  DraftOp made_;
};

}  // namespace proglint
