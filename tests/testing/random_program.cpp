#include "testing/random_program.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>
#include <random>

#include "testing/sketch.h"

namespace proglint::testing {
namespace {

class RandomProgramMaker {
 public:
  explicit RandomProgramMaker(std::uint32_t seed) : random_(seed) {}

  PlainProgram make() && {
    program_.blocks.emplace_back();
    for (std::size_t block = 0; block < program_.blocks.size(); ++block) {
      declare(block);
      for (std::size_t count = 1 + below(10); count > 0; --count) addOp(block);
    }
    return std::move(program_);
  }

 private:
  static constexpr std::size_t kNames = 12;
  static constexpr std::size_t kMostBlocks = 5;

  std::size_t below(std::size_t limit) { return random_() % limit; }

  std::vector<std::string> names(std::size_t count) {
    std::vector<std::string> chosen(count);
    for (std::string& name : chosen) name = fmt::format("v{}", below(kNames));
    return chosen;
  }

  /// The top block declares every name, so that all resolve.
  void declare(std::size_t block) {
    constexpr std::array kTypes{"float32[2]",      "float32[2]",       "float32[2]",
                                "rows:float32[2]", "array:float32[2]", "scopes"};
    for (std::size_t i = 0; i < kNames; ++i) {
      if (block > 0 && below(2) == 0) continue;
      program_.blocks[block].variables.push_back(
          {fmt::format("v{}", i), kTypes.at(below(kTypes.size())), below(6) == 0});
    }
  }

  PlainProgram::Op makeOp(std::size_t block) {
    const std::size_t choice = below(5);
    if (choice == 0 && program_.blocks.size() < kMostBlocks) {
      program_.blocks.push_back({.parent = block});
      return {"conditional_block",
              {{"Cond", names(1)}, {"Input", names(below(3))}},
              {{"Out", names(1)}, {"Scope", names(1)}},
              program_.blocks.size() - 1,
              names(below(4))};
    }
    if (choice == 1) {
      return {"elementwise_add_grad",
              {{"X", names(1)}, {"Y", names(1)}, {"Out@GRAD", names(1)}},
              {{"X@GRAD", names(1)}}};
    }
    if (choice == 2) return {"c_broadcast", {{"X", names(1)}}, {{"Out", names(1)}}};
    return {"sum", {{"X", names(1 + below(3))}}, {{"Out", names(1)}}};
  }

  void addOp(std::size_t block) {
    PlainProgram::Op op = makeOp(block);
    program_.blocks[block].ops.push_back(std::move(op));
  }

  std::mt19937 random_;
  PlainProgram program_;
};

std::string plainOpLine(const PlainProgram::Op& op, const std::string& suffix) {
  std::string line = op.type;
  for (const auto* slots : {&op.inputs, &op.outputs}) {
    for (const auto& [name, vars] : *slots) {
      line +=
          fmt::format(" {}={}{}", name, fmt::join(vars, suffix + ","), vars.empty() ? "" : suffix);
    }
    line += slots == &op.inputs ? " ->" : " |";
  }
  if (op.subBlock != 0) line += fmt::format(" sub_block=#{}", op.subBlock);
  if (!op.skipList.empty()) {
    line += fmt::format(" skip_eager_deletion_vars=['{}{}']",
                        fmt::join(op.skipList, suffix + "','"), suffix);
  }
  return line + '\n';
}

}  // namespace

std::string PlainProgram::text(const std::string& suffix) const {
  std::string notation;
  for (const Block& block : blocks) {
    if (&block != &blocks.front()) notation += fmt::format("block {}\n", block.parent);
    for (const auto& [name, type, persistable] : block.variables) {
      notation +=
          fmt::format("var {}{} {}{}\n", name, suffix, type, persistable ? " persistable" : "");
    }
    for (const Op& op : block.ops) notation += plainOpLine(op, suffix);
  }
  return sketch(notation);
}

PlainProgram randomProgram(std::uint32_t seed) { return RandomProgramMaker(seed).make(); }

}  // namespace proglint::testing
