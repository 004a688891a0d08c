#include "analysis/facts.h"

namespace proglint {
namespace {

OpSet chooseOpSet(const Program& program, std::optional<Release> release) {
  constexpr std::int64_t kPaddle3 = 3'000'000;
  if (program.isPir()) return OpSet::Pir33;
  const bool newer = release ? *release == Release::Paddle33 : program.version >= kPaddle3;
  return newer ? OpSet::Paddle33 : OpSet::Paddle26;
}

}  // namespace

Facts::Facts(const Program& loaded, AnalysisOptions chosen, std::string file)
    : program(loaded),
      options(std::move(chosen)),
      path(std::move(file)),
      opSet(chooseOpSet(loaded, options.release)) {
  schemas_.reserve(program.opTypes.size());
  for (const std::string_view type : program.opTypes) schemas_.push_back(findOpSchema(opSet, type));
}

}  // namespace proglint
