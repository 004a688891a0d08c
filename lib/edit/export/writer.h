#pragma once

#include <filesystem>
#include <functional>

#include "edit/export/plan.h"

namespace proglint {

/// Writes a program and its companions so that, at every moment, the program is either the old one
/// beside the old files, or the new one beside the new, or waits in the work folder
/// `PROGRAM.proglint`. Throws UsageError, after putting the old files back. The caller holds the
/// folder for writing.
///
/// `beforeStep` is called before each change to the disk, so that tests can look and interfere.
void writeExport(const std::filesystem::path& folder, const PlannedFile& program,
                 const CompanionFiles& companions, const std::function<void()>& beforeStep = {});

/// Completes or undoes a write of `program` that was killed, and returns whether it completed it.
/// It can itself be killed at any step. The caller holds the folder for writing.
bool settleInterruptedWrite(const std::filesystem::path& program,
                            const std::function<void()>& beforeStep = {});

}  // namespace proglint
