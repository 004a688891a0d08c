#include <fmt/format.h>

#include "cli/common_options.h"
#include "report/why/report.h"
#include "support/suggest.h"
#include "support/usage_error.h"

namespace proglint::why_command {
namespace {

/// Several blocks may each declare the name.
std::vector<VarId> variablesNamed(const Program& program, std::string_view name,
                                  std::string_view path) {
  std::vector<VarId> found;
  std::vector<std::string_view> known;
  for (const Variable& var : program.variables) {
    if (!var.id || var.supersededBy) continue;
    if (var.name == name || var.displayName() == name) found.push_back(var.id);
    known.push_back(var.displayName());
  }
  if (found.empty()) {
    throw UsageError(fmt::format("{} has no variable `{}`{}", path, name, didYouMean(name, known)));
  }
  return found;
}

class Why : public Command {
 public:
  std::vector<Option> options() override {
    std::vector<Option> all{
        {"PATH", "", "The program; - is standard input", &path_, {}, true},
        {"VAR", "", "A variable's name; in PIR also a value such as %12", &name_, {}, true}};
    output_.addTo(all);
    analysis_.addRelease(all);
    analysis_.addEagerDeletion(all);
    return all;
  }

  int run(Console& console) override {
    const Style style = output_.style(console);
    const auto explain = [&](Facts& facts, FileReport& report) {
      const auto vars = variablesNamed(facts.program, name_, report.path);
      if (output_.isJson()) {
        report.json = whyJson(facts, vars);
      } else {
        report.text = whyText(facts, vars, style);
      }
    };
    return output_.write(examineFiles({&path_, 1}, analysis_.get(), console, explain), console);
  }

 private:
  std::string path_;
  std::string name_;
  OutputFlags output_;
  AnalysisFlags analysis_;
};

}  // namespace

extern const CommandEntry kCommand{
    "why", "Show which ops write and read a variable, and why it is freed or kept",
    makeCommand<Why>};

}  // namespace proglint::why_command
