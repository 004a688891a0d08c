#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "analysis/shapes/shapes.h"
#include "compare/interface_changes.h"
#include "compare/op_changes.h"
#include "compare/parameter_changes.h"
#include "compare/sidecar_changes.h"

namespace proglint {

/// The figures of one side.
struct ProgramFigures {
  ProgramFigures(Facts& facts, const ShapeBindings& bindings);

  std::int64_t parameterBytes = 0;
  /// Nothing if some size is unknown.
  std::optional<std::int64_t> peakBytes;
};

/// All that differs between two programs. It holds views into both.
class ProgramDiff {
 public:
  /// `bindings` are for the peak memory. Throws UsageError if they do not suit both programs.
  ProgramDiff(Facts& older, Facts& newer, const ShapeBindings& bindings);

  /// Their inputs, outputs, parameters, ops and sidecars are the same; the figures may still
  /// differ.
  [[nodiscard]] bool isEmpty() const;

  const Program& before;
  const Program& after;
  /// One is PIR and the other a ProgramDesc, so wiring and frees are not compared.
  const bool acrossFormats;

 private:
  OpGraph oldGraph_;
  OpGraph newGraph_;
  OpAlignment alignment_;

 public:
  const std::vector<InterfaceChange> ports;
  const std::vector<SidecarChange> sidecars;
  const ParameterChanges parameters;
  const OpChanges ops;
  const ProgramFigures oldFigures;
  const ProgramFigures newFigures;
};

}  // namespace proglint
