#include "semantics/facts.h"

namespace proglint {

Facts::Facts(const Model& model, AnalysisOptions chosen)
    : Facts(model.program, std::move(chosen), model) {}

Facts::Facts(const Program& alone, AnalysisOptions chosen)
    : Facts(alone, std::move(chosen), Model()) {}

Facts::Facts(const Program& loaded, AnalysisOptions chosen, const Model& files)
    : program(loaded),
      options(std::move(chosen)),
      path(files.path),
      weights(files.weights),
      sidecars(files.sidecars),
      archive(files.archive.get()),
      opSet(OpSet::of(loaded, options.release)) {
  schemas_.reserve(program.opTypes.size());
  for (const std::string_view type : program.opTypes) schemas_.push_back(opSet.find(type));
}

}  // namespace proglint
