#include <ostream>

#include "cli/common_options.h"
#include "report/rules/docs.h"
#include "rules/registry.h"

namespace proglint::rules_command {
namespace {

class Rules : public Command {
 public:
  std::vector<Option> options() override {
    std::vector<Option> all{{"NAME", "", "A rule to explain, or a group to list", &name_}};
    output_.addTo(all, {"text", "json", "markdown"});
    return all;
  }

  int run(Console& console) override {
    const std::vector<const Rule*> chosen = rulesNamed(name_);
    const Style style = output_.style(console);
    if (output_.isJson()) {
      console.out << rulesJson(chosen);
    } else if (output_.format == "markdown") {
      console.out << rulesMarkdown(chosen);
    } else if (const Rule* rule = findRule(name_)) {
      console.out << ruleText(*rule, style);
    } else {
      console.out << ruleListText(chosen, style);
    }
    return 0;
  }

 private:
  std::string name_ = "all";
  OutputFlags output_;
};

}  // namespace

extern const CommandEntry kCommand{"rules", "List the rules, or explain one", makeCommand<Rules>};

}  // namespace proglint::rules_command
