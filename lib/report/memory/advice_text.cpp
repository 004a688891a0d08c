#include <fmt/format.h>

#include "report/memory/advice.h"
#include "support/text.h"

namespace proglint {

std::string adviceText(Facts& facts, const Style& style) {
  const auto& advice = facts.get<MemoryAdvice>();
  if (!advice.isCalledFor) return "";
  if (advice.items.empty())
    return "\n  proglint found no batch, input size or other change that would save memory.\n";
  std::string out =
      "\n  " + style.paint(style.bold, "Each of these changes would save memory:") + '\n';
  for (const AdviceItem& item : advice.items) {
    const AdviceWords words = wordsFor(facts, item);
    appendWrapped(out += "\n  - ", words.summary, 4);
    const std::string outcome =
        fmt::format("This saves {}. The model then needs {}{}, which {}.",
                    formatBytes(item.savedBytes), advice.isLowerBound ? "at least " : "",
                    formatBytes(item.bytes), item.fits ? "fits" : "is still too much");
    std::string lines = "    ";
    appendWrapped(lines, outcome, 4);
    lines.pop_back();
    out += style.paint(item.fits ? style.green : style.yellow, lines) + '\n';
    for (const std::string& detail : words.details) appendWrapped(out += "    ", detail, 4);
  }
  return out;
}

}  // namespace proglint
