#include <fmt/format.h>
#include <fmt/ranges.h>

#include <ostream>

#include "cli/common_options.h"
#include "support/json_writer.h"
#include "support/version.h"
#include "targets/target.h"

namespace proglint::targets_command {
namespace {

std::string listAsText(const Style& style) {
  const auto row = [](auto target, auto release, auto reads, auto devices) {
    std::string line = fmt::format("{:<18}{:<10}{:<21}{}", target, release, reads, devices);
    return line.erase(line.find_last_not_of(' ') + 1);
  };
  std::string out = style.paint(style.bold, row("target", "from", "reads", "devices")) + "\n";
  for (const Target& target : knownTargets()) {
    const Profile& profile = target.profile;
    std::vector<std::string> formats;
    if (profile.says("about", "formats", "program-desc")) formats.emplace_back("ProgramDesc");
    if (profile.says("about", "formats", "pir")) {
      const int version = profile.number("about", "pir-version");
      formats.push_back(version > 0 ? fmt::format("PIR {}", version) : "PIR");
    }
    out += row(target.label, profile.find("about", "release").value_or(""),
               fmt::to_string(fmt::join(formats, ", ")),
               fmt::to_string(fmt::join(profile.words("about", "devices"), ", ")));
    out += '\n';
  }
  return out +
         "\n"
         "Use `proglint check --target TARGET[:DEVICE]`; the first device is the default.\n"
         "With no version, a name means its newest release. `paddle` is the predictor with\n"
         "its default settings on x86; `:plain` is Paddle with its passes and oneDNN off.\n"
         "A target can also be the path of a file with one op type per line.\n";
}

std::string listAsJson() {
  std::string out;
  JsonWriter json(out);
  json.beginObject().field("schema_version", 1).field("tool_version", toolVersion());
  json.key("targets").beginArray();
  for (const Target& target : knownTargets()) {
    const Profile& profile = target.profile;
    const int pirVersion = profile.number("about", "pir-version");
    json.newline().beginObject().field("target", target.label).field("name", target.name);
    json.field("release", profile.find("about", "release"));
    json.key("formats").array(profile.words("about", "formats"));
    json.field("pir_version", pirVersion > 0 ? std::optional(pirVersion) : std::nullopt);
    json.key("devices").array(profile.words("about", "devices")).endObject();
  }
  json.endArray().endObject();
  return out + "\n";
}

class Targets : public Command {
 public:
  std::vector<Option> options() override {
    std::vector<Option> all;
    output_.addTo(all);
    return all;
  }

  int run(Console& console) override {
    console.out << (output_.isJson() ? listAsJson() : listAsText(output_.style(console)));
    return 0;
  }

 private:
  OutputFlags output_;
};

}  // namespace

extern const CommandEntry kCommand{"targets",
                                   "List the runtimes and converters that `check --target` knows",
                                   makeCommand<Targets>};

}  // namespace proglint::targets_command
