#pragma once

#include <string>
#include <string_view>

#include "ir/program.h"

namespace proglint {

/// How Paddle treats the programs of one format. Code above `semantics` asks for the property that
/// it depends on, and not for the format.
struct FormatRules {
  /// As target profiles spell it.
  std::string_view profileName;
  /// For messages: "PIR", "a ProgramDesc".
  std::string_view description;
  /// What an op's inputs are called.
  std::string_view inputsNoun;
  /// What ends the name of a slot that holds a gradient, and of one that holds an updated input.
  std::string_view gradientSuffix;
  std::string_view updatedSuffix;

  /// Blocks declare named variables, which any op may write and a caller may feed or fetch by name.
  /// Otherwise each value is defined once, by one op, and goes by a number.
  bool declaresVariables = false;
  /// Operands go by position, and a list of them is one value. Otherwise each slot holds a list.
  bool positionalOperands = false;
  /// An op holds its blocks, and lists nothing of what they use. Otherwise it names them by index.
  bool nestsBlocks = false;
  /// Loading gives an absent attribute its default, and converts or checks one that is there.
  bool checksAttributes = false;
  /// Kernels are chosen and parameters allocated by declared types, and no operand is converted.
  /// Otherwise the executor goes by what the tensors hold.
  bool trustsDeclaredTypes = false;
  /// Backward ops list each parameter's gradient in `op_role_var`.
  bool listsGradients = false;
  /// The predictor's passes set `is_test` on the ops of the top block.
  bool predictorSetsTestMode = false;
  /// The predictor frees a tensor after its last use, and runs ops in place. Otherwise it keeps
  /// all.
  bool predictorFrees = false;
  /// Its passes fuse a bias into the op before it even where an op reshapes the bias first.
  bool fusesReshapedBias = false;
  /// Protobuf refuses a whole file for one data type or attribute type that it does not know.
  bool closedEnums = false;
};

const FormatRules& formatRules(const Program& program);

/// A ProgramDesc is one format, as text or as bytes.
bool haveOneFormat(const Program& left, const Program& right);

/// "PIR version 4" or "Paddle 2.6.2"; empty if the file does not say.
std::string describeVersion(const Program& program);

}  // namespace proglint
