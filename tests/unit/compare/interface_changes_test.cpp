#include "compare/interface_changes.h"

#include <fmt/format.h>

#include "testing/catch.h"
#include "testing/run_cli.h"

namespace proglint::testing {
namespace {

using PortSignatures = std::vector<PortSignature>;

PortSignature floatPort(std::string name, std::vector<std::int64_t> shape = {4}) {
  return {std::move(name), DataType::Float32, std::move(shape)};
}

/// Each as "kind name", with a mark if it breaks a caller.
Lines changesBetween(const ModelSignature& before, const ModelSignature& after) {
  Lines lines;
  for (const InterfaceChange& change : compareSignatures(before, after)) {
    lines.push_back(fmt::format("{} {}{}", change.kind, change.name(), change.breaking ? "!" : ""));
  }
  return lines;
}

Lines inputChanges(const PortSignatures& before, const PortSignatures& after) {
  return changesBetween({before, {floatPort("y")}}, {after, {floatPort("y")}});
}

Lines outputChanges(const PortSignatures& before, const PortSignatures& after) {
  return changesBetween({{}, before}, {{}, after});
}

TEST_CASE("an input may only come to accept more", "[diff]") {
  const PortSignature a = floatPort("a");
  const PortSignature b = floatPort("b");
  CHECK(inputChanges({a, b}, {a, b}).empty());
  CHECK(inputChanges({a, b}, {b, a}) == Lines{"moved a!", "moved b!"});
  CHECK(inputChanges({a, b}, {b}) == Lines{"removed a!"});
  CHECK(inputChanges({b}, {a, b}) == Lines{"added a!"});
  CHECK(inputChanges({a}, {b}) == Lines{"renamed b!"});
  CHECK(inputChanges({a}, {floatPort("a", {-1})}) == Lines{"shape a"});
  CHECK(inputChanges({floatPort("a", {-1})}, {a}) == Lines{"shape a!"});
  CHECK(inputChanges({a}, {floatPort("a", {4, 1})}) == Lines{"shape a!"});
  CHECK(inputChanges({a}, {{"a", DataType::Float16, a.shape}}) == Lines{"dtype a!"});
  CHECK(inputChanges({{"a", a.dataType, a.shape, 0}}, {{"a", a.dataType, a.shape, 1}}) ==
        Lines{"lod-level a!"});
  CHECK(inputChanges({a}, {{"a"}}).empty());
  CHECK(changesBetween({{a, b}, {}}, {{b, a}, {}}).empty());
}

TEST_CASE("outputs keep their places, and the names that someone chose", "[diff]") {
  const PortSignature a = floatPort("a");
  const PortSignature b = floatPort("b");
  CHECK(outputChanges({a}, {a, b}) == Lines{"added b"});
  CHECK(outputChanges({a}, {b, a}) == Lines{"moved a!", "added b"});
  CHECK(outputChanges({a, a}, {a}) == Lines{"removed a!"});
  CHECK(outputChanges({a}, {b}) == Lines{"renamed b!"});
  CHECK(outputChanges({a}, {floatPort("a", {5})}) == Lines{"shape a!"});
  CHECK(outputChanges({a}, {floatPort("a", {-1})}) == Lines{"shape a"});
  CHECK(outputChanges({floatPort("a", {-1})}, {a}) == Lines{"shape a"});
  const PortSignature first = floatPort("relu_1.tmp_0");
  const PortSignature second = floatPort("relu_2.tmp_0");
  CHECK(outputChanges({first, second}, {second, floatPort("relu_3.tmp_0")}) ==
        Lines{"renamed relu_2.tmp_0", "renamed relu_3.tmp_0"});
  CHECK(outputChanges({first, second}, {second, first}) ==
        Lines{"moved relu_1.tmp_0!", "moved relu_2.tmp_0!"});
}

}  // namespace
}  // namespace proglint::testing
