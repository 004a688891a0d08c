#pragma once

#include <map>
#include <string_view>
#include <vector>

#include "analysis/flow/liveness.h"
#include "edit/adapters/to_desc/adapters.h"
#include "edit/convert/convert.h"
#include "edit/convert/op_conversion.h"
#include "edit/convert/overwrites.h"

namespace proglint {

/// Walks a PIR program, and writes what is structure there: inputs, outputs, lists and regions.
class Converter {
 public:
  Converter(Facts& facts, const Release& release);

  Conversion run() &&;

 private:
  struct Recipe {
    Counterpart counterpart;
    DescAdapter adapter = nullptr;
  };

  /// Without its `yield`, whose operands are returned.
  Refs convertBlock(const Block& block);
  void refuseBusyLists();
  void convertOrRefuse(const Op& op);
  void convertOp(const Op& op);
  void convertComputation(const Op& op);
  bool convertOnEmpty(const Op& op);
  void keepOverwrite(const Op& op, VarId operand);
  void requireSupportedTypes(const Op& op) const;
  void requireSameArithmetic(const Op& op) const;
  /// The variable of a value that is no list.
  [[nodiscard]] Ref single(VarId var) const;

  // In ports.cpp.
  Ref namedVariable(std::string_view name, const Type& type);
  void convertSource(const Op& op);
  void convertSink(const Op& op);
  void addFeedsAndFetches();

  // In regions.cpp.
  void convertBranch(const Op& op);
  void convertLoop(const Op& op);
  void convertCall(const Op& op);
  Refs convertRegion(const Op& op, std::size_t region, std::size_t yields);
  void addBlockOp(const Op& origin, DraftOp op, std::string_view scopes);

  Facts& facts_;
  const Program& program_;
  const Liveness& liveness_;
  const Overwrites& overwrites_;
  std::vector<Recipe> recipes_;
  Draft draft_;
  Bindings bindings_;
  std::map<std::string_view, Ref> named_;
  std::vector<RefusedOp> refused_;
};

}  // namespace proglint
