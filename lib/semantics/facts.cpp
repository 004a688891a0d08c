#include "semantics/facts.h"

namespace proglint {

Facts::Facts(const Model& model, AnalysisOptions chosen)
    : Facts(model.program, std::move(chosen), model.path, model.weights) {}

Facts::Facts(const Program& alone, AnalysisOptions chosen)
    : Facts(alone, std::move(chosen), {}, {}) {}

Facts::Facts(const Program& loaded, AnalysisOptions chosen, std::string file,
             WeightsLocation stored)
    : program(loaded),
      options(std::move(chosen)),
      path(std::move(file)),
      weights(std::move(stored)),
      opSet(OpSet::of(loaded, options.release)) {
  schemas_.reserve(program.opTypes.size());
  for (const std::string_view type : program.opTypes) schemas_.push_back(opSet.find(type));
}

}  // namespace proglint
