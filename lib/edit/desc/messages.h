#pragma once

#include <string>
#include <string_view>

#include "edit/editor.h"

namespace proglint {

// Single messages of a ProgramDesc, encoded. They pass through protobuf's generated classes, which
// keep the fields that they do not know.

/// Whether more than its call stack differs from what the file has.
bool needsRewriting(const Editor& editor, OpId op);

/// The `OpDesc` with its edits and the present names. `message` is empty for an added op.
std::string rewriteOp(const Editor& editor, OpId op, std::string_view message);

/// The `VarDesc` with the present name and dims.
std::string rewriteVariable(const Editor& editor, VarId var, std::string_view message);
std::string versionMessage(std::int64_t version);
std::string rewriteOpVersions(const Editor& editor, std::string_view message);
std::string newVariableMessage(std::string_view name, const NewVariable& declaration);

}  // namespace proglint
