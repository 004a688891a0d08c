#include "semantics/facts.h"

namespace proglint {

Facts::Facts(const Program& loaded, AnalysisOptions chosen, std::string file)
    : program(loaded),
      options(std::move(chosen)),
      path(std::move(file)),
      opSet(OpSet::of(loaded, options.release)) {
  schemas_.reserve(program.opTypes.size());
  for (const std::string_view type : program.opTypes) schemas_.push_back(opSet.find(type));
}

}  // namespace proglint
