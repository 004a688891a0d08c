#pragma once

#include "semantics/def_use.h"
#include "semantics/parameters.h"

namespace proglint {

/// Which parameters some op reads, under any block's declaration of the name.
class ReadParameters {
 public:
  explicit ReadParameters(Facts& facts) : read_(facts.program.variables.size()) {
    for (const Variable& var : facts.program.variables) {
      if (!var.persistable || facts.get<DefUse>().readers(var.id).empty()) continue;
      if (const Parameter* found = facts.get<Parameters>().find(var.displayName()))
        read_[found->var] = true;
    }
  }

  [[nodiscard]] bool contains(const Parameter& parameter) const { return read_[parameter.var]; }

 private:
  IdMap<VarId, bool> read_;
};

}  // namespace proglint
