#include "driver/console.h"

#include <ostream>

#include "support/text.h"

namespace proglint {

void Console::tell(std::string_view message) const {
  err << "proglint: " + printable(message) + '\n';
}

}  // namespace proglint
