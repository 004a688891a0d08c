#pragma once

namespace proglint {

/// Asks for a heap of huge pages, where the system has them. Page faults are otherwise a quarter of
/// the time of a check.
void preferHugePages();

}  // namespace proglint
