#pragma once

#include "load/sidecars/sidecar.h"

namespace proglint {

// Each follows a list of steps as its toolkit does, and sets `sidecar.preprocessing`. A step that
// is not known here may change the size, so it leaves that unknown until another sets it.

/// `PreProcess.transform_ops` of PaddleOCR and PaddleClas.
void followTransformOps(Sidecar& sidecar, const DocumentNode& steps);
/// `Preprocess` of PaddleDetection, which PaddleX reads too.
void followDetectionSteps(Sidecar& sidecar, const DocumentNode& steps);
/// `Deploy.transforms` of PaddleSeg.
void followSegmentationSteps(Sidecar& sidecar, const DocumentNode& deploy);

}  // namespace proglint
