#include "edit/desc/writer.h"
#include "edit/fixes/fixer.h"
#include "edit/pir/writer.h"
#include "semantics/interface.h"
#include "support/contains.h"
#include "support/files.h"
#include "testing/catch.h"
#include "testing/paths.h"
#include "testing/run_cli.h"

namespace proglint::testing {
namespace {

Lines portNamesOf(Facts& facts) {
  Lines names;
  for (const auto* ports : {&facts.get<Interface>().inputs, &facts.get<Interface>().outputs}) {
    for (const Port& port : *ports) names.emplace_back(port.name);
    names.emplace_back("|");
  }
  return names;
}

TEST_CASE("published programs survive an empty edit, and fixing ends at once", "[fix][shared]") {
  if (!sharedIsPresent()) return;
  constexpr std::size_t kLargestTried = 1'000'000;
  std::size_t changed = 0;
  for (const auto& row : sharedTable("corpus/MANIFEST.tsv")) {
    if (!isOneOf(row.at(7), {"pb", "pir-json"}) || std::stoul(row.at(6)) > kLargestTried) continue;
    INFO(row[0]);
    const std::string bytes = readFile(toPath(sharedPath("corpus/" + row[0] + "/" + row[1])));
    const SourceProgram source(bytes);
    const Editor untouched(source.program);
    CHECK((bytes == (source.program.isPir() ? writePir(untouched) : writeProgramDesc(untouched))));

    Facts facts(source.program);
    const FixedProgram fixed = fixProgram(source, facts, {});
    CHECK(fixed.errors.empty());
    changed += fixed.changes.empty() ? 0 : 1;
    const SourceProgram result(fixed.bytes);
    Facts resultFacts(result.program);
    CHECK(portNamesOf(resultFacts) == portNamesOf(facts));
    CHECK(fixProgram(result, resultFacts, {}).changes.empty());
  }
  CHECK(changed > 20);
}

}  // namespace
}  // namespace proglint::testing
