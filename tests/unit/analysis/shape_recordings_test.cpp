// Replays what Paddle made of the programs of `python3 -m tests.conformance record`.

#include <set>

#include "analysis/shapes/functions/families.h"
#include "load/load.h"
#include "ops/traits.h"
#include "support/contains.h"
#include "support/files.h"
#include "support/text.h"
#include "targets/target.h"
#include "testing/catch.h"
#include "testing/paths.h"
#include "testing/sketch.h"

namespace proglint::testing {
namespace {

struct Recording {
  bool pir = false;
  bool ofPaddle3 = false;
  std::string notation;
  bool refused = false;
  /// Each result's name, and its type and shape, or its shape alone.
  std::vector<std::pair<std::string, std::string>> results;

  [[nodiscard]] std::string content() const {
    if (pir) return sketchPir(notation);
    return sketch(notation) +
           fmt::format("version {{ version: {} }}", ofPaddle3 ? 3003001 : 2006002);
  }
};

std::vector<Recording> readRecordings() {
  const std::string text = readFile(toPath(sourcePath("testdata/shapes/recordings.txt")));
  std::vector<Recording> all;
  for (const std::string_view line : split(text, '\n')) {
    if (line.empty() || line.starts_with('#')) continue;
    const auto words = split(line, ' ');
    if (words[0] == "@") {
      all.push_back({.pir = words.at(1) == "pir", .ofPaddle3 = words.at(2).starts_with('3')});
    } else if (words[0] == "=") {
      all.back().results.emplace_back(words.at(1), words.at(2));
    } else if (words[0] == "!") {
      all.back().refused = true;
    } else {
      all.back().notation.append(line).append("\n");
    }
  }
  return all;
}

/// `inferred` as a recording spells it. Only a size that depends on data may be left to `recorded`.
std::string spelledLike(const shapes::Tensor& inferred, std::string_view recorded) {
  if (!inferred.ranked) return "no rank";
  const std::size_t bracket = recorded.find('[');
  const auto sizes = split(recorded.substr(bracket + 1, recorded.size() - bracket - 2), ',');
  std::string text(bracket == 0 ? "" : dataTypeName(inferred.dataType));
  text += '[';
  for (std::size_t i = 0; i < inferred.rank(); ++i) {
    const shapes::Dim dim = inferred.dims[i];
    const bool hangsOnData = !dim.known() && dim.origin().cause() == shapes::Cause::Data;
    const bool open = i < sizes.size() && (hangsOnData || (dim.known() && sizes[i] == "-1"));
    text += i == 0 ? "" : ",";
    text += open ? std::string(sizes[i]) : std::to_string(dim.value());
  }
  return text + ']';
}

VarId variableNamed(const Program& program, std::string_view name) {
  for (const Variable& var : program.variables) {
    if (var.name == name) return var.id;
  }
  return {};
}

TEST_CASE("shapes, types and faults are those that Paddle recorded", "[shapes]") {
  for (const Recording& recording : readRecordings()) {
    INFO(recording.notation);
    const Program program = loadProgram(recording.content());
    Facts facts(program);
    const Shapes inferred(facts);
    INFO((inferred.problems().empty() ? "" : inferred.problems()[0].message));
    CHECK(inferred.problems().empty() != recording.refused);
    for (const auto& [name, recorded] : recording.results) {
      INFO(name);
      CHECK(spelledLike(inferred.of(variableNamed(program, name)), recorded) == recorded);
    }
  }
}

TEST_CASE("every shape function and formula has a recording", "[shapes]") {
  std::set<std::pair<std::uintptr_t, std::string_view>> recorded;
  const auto identity = [](const shapes::OpFamily& family) {
    return std::pair(reinterpret_cast<std::uintptr_t>(family.infer), family.formula);
  };
  for (const Recording& recording : readRecordings()) {
    const Program program = loadProgram(recording.content());
    // Paddle's refusal says nothing about the results, of an op that has any.
    for (const Op& op : program.ops) {
      if (!recording.results.empty() || op.writes.empty())
        recorded.insert(identity(shapes::findFamily(op, plainName(op))));
    }
  }
  for (const shapes::OpFamily& family : shapes::allFamilies()) {
    INFO(family.names);
    // Only Paddle 2.5 has this op, and it has no CPU wheel.
    if (family.names == "filter_by_instag") continue;
    // Its CPU kernel only throws, and Paddle fails or crashes when it declares the result.
    if (family.names == "masked_matmul_sp sparse_masked_matmul") continue;
    CHECK(recorded.contains(identity(family)));
  }
}

TEST_CASE("no shape function refuses a data type that has a kernel", "[shapes]") {
  using enum DataType;
  for (const Release& release : allReleases()) {
    const Profile profile = parseTarget(fmt::format("paddle@{}", release.name)).profile;
    for (const bool pir : {false, true}) {
      for (const std::string_view type : OpSet(release, pir).types()) {
        const Op op{.type = type, .name = type.substr(type.find('.') + 1)};
        const shapes::Takes takes = shapes::findFamily(op, plainName(op)).takes;
        for (const auto& [name, dataType] : {std::pair("bool", Bool), std::pair("i32", Int32),
                                             std::pair("i64", Int64), std::pair("f32", Float32)}) {
          if (!profile.says("cpu", type, name) && !profile.says("gpu", type, name)) continue;
          INFO(release.name << " " << type << " " << name);
          CHECK(shapes::hasKernel(takes, dataType));
        }
      }
    }
  }
}

TEST_CASE("every forward op with a CPU kernel has a shape function", "[shapes]") {
  for (const Release& release : allReleases()) {
    const Profile profile = parseTarget(fmt::format("paddle@{}", release.name)).profile;
    for (const bool pir : {false, true}) {
      const OpSet ops(release, pir);
      for (const std::string_view type : ops.types()) {
        const Op op{.type = type,
                    .name = type.substr(type.find('.') + 1),
                    .traits = traitsOf(type, pir ? Format::Pir : Format::Protobuf)};
        const bool hasKernel =
            !profile.words("cpu", type).empty() || profile.find("cpu-onednn", type);
        if (!hasKernel || hasSubstring(type, "_grad") || ops.find(type)->outputs.empty()) continue;
        // Their results come from the caller, a file, another process or another program, or they
        // only order other ops.
        if (op.is(Trait::Feed) ||
            isOneOf(plainName(op),
                    {"data", "load", "load_combine", "save", "save_combine", "send_and_recv",
                     "p_recv_array", "p_send_array", "fetch_barrier", "run_program"}))
          continue;
        INFO(type);
        CHECK(shapes::findFamily(op, plainName(op)).infer != nullptr);
      }
    }
  }
}

}  // namespace
}  // namespace proglint::testing
