#pragma once

#include <filesystem>
#include <functional>
#include <string_view>

#include "edit/export/plan.h"

namespace proglint {

/// Writes a program and its companions so that, at every moment, the program is either the old one
/// beside the old files, or the new one beside the new, or waits in the work folder
/// `PROGRAM.proglint`. Throws UsageError, after putting the old files back.
///
/// `beforeStep` is called before each change to the disk, so that tests can look and interfere.
void writeExport(const std::filesystem::path& program, std::string_view bytes,
                 const CompanionFiles& companions, const std::function<void()>& beforeStep = {});

/// Completes or undoes a write of `program` that was killed. Returns whether there was one.
bool settleInterruptedWrite(const std::filesystem::path& program);

}  // namespace proglint
