#include <ostream>
#include <sstream>

#include "report/assets.h"
#include "report/json_report.h"
#include "report/memory/report.h"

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

void writeMemoryPage(std::ostream& out, const Batch& batch) {
  std::ostringstream report;
  writeJsonReport(report, batch);
  std::string_view page = assets::memory_page();
  writeUpTo(out, page, "{{style}}") << assets::memory_style();
  writeUpTo(out, page, "{{script}}");
  for (const auto& [name, text] : assets::all()) {
    if (name.ends_with(".js")) out << text;
  }
  writeAsScriptData(writeUpTo(out, page, "{{report}}"), std::move(report).str());
  out << page;
}

}  // namespace proglint
