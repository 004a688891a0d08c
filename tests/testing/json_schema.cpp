#include "testing/json_schema.h"

#include <nlohmann/json.hpp>
#define VALIJSON_USE_EXCEPTIONS 1
#include <valijson/adapters/nlohmann_json_adapter.hpp>
#include <valijson/schema_parser.hpp>
#include <valijson/validator.hpp>

#include "support/files.h"
#include "testing/paths.h"

namespace proglint::testing {

std::string schemaViolations(const std::string& document, std::string_view schemaFile) {
  using valijson::adapters::NlohmannJsonAdapter;
  const auto schemaJson = nlohmann::json::parse(readFile(toPath(sourcePath(schemaFile))));
  valijson::Schema schema;
  valijson::SchemaParser().populateSchema(NlohmannJsonAdapter(schemaJson), schema);
  const auto documentJson = nlohmann::json::parse(document);
  valijson::ValidationResults results;
  valijson::Validator().validate(schema, NlohmannJsonAdapter(documentJson), &results);
  std::string violations;
  for (const auto& error : results) {
    for (const std::string& step : error.context) violations += step;
    violations += ": " + error.description + "\n";
  }
  return violations;
}

}  // namespace proglint::testing
