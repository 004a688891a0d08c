#pragma once

#include <span>

namespace proglint {

/// Asks for a heap of huge pages, where the system has them. Page faults are otherwise a quarter of
/// the time of a check. It does nothing if the command's `arguments` show that the input is small.
void preferHugePages(std::span<char* const> arguments);

}  // namespace proglint
