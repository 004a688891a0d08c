#pragma once

#include <cstdint>
#include <initializer_list>
#include <string_view>
#include <vector>

#include "edit/adapters/rewrite.h"
#include "edit/desc/op_forms.h"

namespace proglint::rewrites {

/// The ProgramDesc ops that are to take the place of one. Nothing is edited until `apply`.
class Expansion {
 public:
  /// A variable of the program, or the output of a step.
  struct Value {
    VarId var;
    std::size_t step = 0;
  };

  struct Input {
    std::string_view slot;
    Value value;
  };

  Expansion(const RewriteRound& round, OpForms& forms, const Op& replaced)
      : op(replaced), round_(round), forms_(forms) {}

  [[nodiscard]] Value input(std::string_view slot = "X") const { return {op.firstInput(slot)}; }
  [[nodiscard]] const Type& typeOf(Value input) const {
    return round_.facts.program[input.var].type;
  }

  /// Its output is declared like `X`. That of the last step is the replaced op's `Out`.
  Value add(std::string_view type, std::vector<Input> inputs,
            std::initializer_list<Setting> settings = {});
  /// Declares another type for a step's output.
  Value declare(Value output, DataType dataType, std::vector<std::int64_t> dims);

  /// Edits nothing if there is no step, the target lacks one, or another output is read.
  void apply();

  const Op& op;

 private:
  struct Step {
    std::string_view type;
    std::vector<Input> inputs;
    std::vector<Attribute> attributes;
    NewVariable output;
  };

  const RewriteRound& round_;
  OpForms& forms_;
  Arena arena_;
  std::vector<Step> steps_;
  bool possible_ = true;
};

}  // namespace proglint::rewrites
