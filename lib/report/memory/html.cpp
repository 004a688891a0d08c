#include <ostream>
#include <sstream>

#include "analysis/deletion/eager_deletion.h"
#include "report/assets.h"
#include "report/json_report.h"
#include "report/memory/report.h"
#include "semantics/execution_order.h"

namespace proglint {
namespace {

/// Writes `page` up to the mark, and leaves in it what follows the mark.
std::ostream& writeUpTo(std::ostream& out, std::string_view& page, std::string_view mark) {
  const std::size_t at = page.find(mark);
  out << page.substr(0, at);
  page.remove_prefix(at + mark.size());
  return out;
}

/// In JSON a `<` can only be inside a string. Without it no name can end the script element.
void writeAsScriptData(std::ostream& out, std::string_view json) {
  while (json.find('<') != std::string_view::npos) writeUpTo(out, json, "<") << "\\u003c";
  out << json;
}

}  // namespace

std::string memoryPageData(Facts& facts, const MemoryEstimate& estimate) {
  const Program& program = facts.program;
  const auto& deletion = facts.get<EagerDeletion>();
  std::string out = memoryJson(facts, estimate) + ",";
  JsonWriter json(out);
  const auto writeNames = [&](std::string_view key, std::span<const VarId> vars) {
    json.key(key).beginArray();
    for (const VarId var : vars) {
      if (var) json.value(program[var].displayName());
    }
    json.endArray();
  };
  json.key("ops").beginArray();
  for (const OpId id : facts.get<ExecutionOrder>().ops()) {
    json.newline().beginObject().field("type", program[id].type);
    writeNames("writes", program[id].writes);
    writeNames("frees", deletion.frees(id));
    json.endObject();
  }
  json.endArray();
  return out;
}

void writeMemoryPage(std::ostream& out, const Batch& batch) {
  std::ostringstream report;
  writeJsonReport(report, batch);
  std::string_view page = assets::memory_page();
  writeUpTo(out, page, "{{style}}") << assets::memory_style();
  writeUpTo(out, page, "{{script}}") << assets::memory_text() << assets::memory_charts()
                                     << assets::memory_table() << assets::memory_main();
  writeAsScriptData(writeUpTo(out, page, "{{report}}"), std::move(report).str());
  out << page;
}

}  // namespace proglint
