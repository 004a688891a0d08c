#include "semantics/format_rules.h"

#include <fmt/format.h>

namespace proglint {
namespace {

constexpr FormatRules kProgramDesc{.profileName = "program-desc",
                                   .description = "a ProgramDesc",
                                   .inputsNoun = "slots",
                                   .gradientSuffix = "@GRAD",
                                   .updatedSuffix = "Out",
                                   .declaresVariables = true,
                                   .checksAttributes = true,
                                   .listsGradients = true,
                                   .predictorSetsTestMode = true,
                                   .closedEnums = true};

constexpr FormatRules kPir{.profileName = "pir",
                           .description = "PIR",
                           .inputsNoun = "operands",
                           .gradientSuffix = "_grad",
                           .updatedSuffix = "_out",
                           .positionalOperands = true,
                           .nestsBlocks = true,
                           .trustsDeclaredTypes = true,
                           .predictorFrees = true,
                           .fusesReshapedBias = true};

}  // namespace

const FormatRules& formatRules(const Program& program) {
  return program.isPir() ? kPir : kProgramDesc;
}

bool haveOneFormat(const Program& left, const Program& right) {
  return left.isPir() == right.isPir();
}

std::string describeVersion(const Program& program) {
  if (program.isPir()) return fmt::format("PIR version {}", program.version.value_or(0));
  const auto release = program.exporterRelease();
  return release ? "Paddle " + *release : "";
}

}  // namespace proglint
