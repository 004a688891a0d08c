#pragma once

#include <iosfwd>

#include "report/file_report.h"
#include "support/json_writer.h"

namespace proglint {

/// Opens the top object of any command's JSON, with the schema's and the tool's version.
void beginJsonDocument(JsonWriter& json);

/// The members `block` and `op`.
void writeJsonPlace(JsonWriter& json, const Place& place);

void writeJsonDiagnostic(JsonWriter& json, const Diagnostic& diagnostic);

/// The envelope of every command that takes several paths.
void writeJsonReport(std::ostream& out, const Batch& batch);

}  // namespace proglint
