#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "analysis/shapes/functions/operands.h"
#include "support/indented_rows.h"
#include "support/word_index.h"

namespace proglint::shapes {

/// A constant list of families, with the position of each op's.
struct Families {
  std::span<const OpFamily> all;
  WordIndex<std::uint32_t> byName;

  template <const auto& kList>
  static Families of() {
    return {kList, WordIndex<std::uint32_t>::of<Names<kList>>()};
  }

 private:
  template <const auto& kList>
  struct Names {
    static constexpr void list(auto add) {
      for (std::uint32_t at = 0; at < kList.size(); ++at)
        forEachWord(kList[at].names, [&](std::string_view name) { add(name, at); });
    }
  };
};

// One list for each file of shape functions.
Families algebraOps();
Families arrayOps();
Families creationOps();
Families detectionOps();
Families elementwiseOps();
Families fusedOps();
Families gradientOps();
Families graphOps();
Families imageOps();
Families indexingOps();
Families joiningOps();
Families lossOps();
Families matrixOps();
Families normalizationOps();
Families optimizerOps();
Families reductionOps();
Families reshapingOps();
Families sequenceOps();
Families slicingOps();
Families storageOps();
Families unaryOps();
Families viewOps();
Families windowOps();

/// For any op whose name ends in `_grad`.
void inferGradient(Call& call);
/// For the ops of shape_tables/formulas.txt.
void inferByFormula(Call& call);

/// Whether Paddle may declare other results for the op than its kernel gives.
bool isMisdeclaredByPaddle(const Op& op);
/// Whether `op` is a cast that has work to do on a tensor of that type. If not, it only copies.
bool castsFrom(const Op& op, DataType type);

/// Every family and formula, in no order.
std::vector<OpFamily> allFamilies();

}  // namespace proglint::shapes
