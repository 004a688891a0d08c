#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace proglint::testing {

/// A ProgramDesc as plain data, for checking the real analyses against plain ones.
struct PlainProgram {
  struct Variable {
    std::string name;
    /// In the notation of sketch.h.
    std::string type;
    bool persistable = false;
  };
  struct Slot {
    std::string name;
    std::vector<std::string> vars;
  };
  struct Op {
    std::string type;
    std::vector<Slot> inputs;
    std::vector<Slot> outputs;
    /// 0 for none.
    std::size_t subBlock = 0;
    std::vector<std::string> skipList;
  };
  struct Block {
    std::size_t parent = 0;
    std::vector<Variable> variables;
    std::vector<Op> ops;
  };

  std::vector<Block> blocks;

  /// Its text form, with `suffix` added to every variable's name.
  [[nodiscard]] std::string text(const std::string& suffix = "") const;
};

/// Nested branches, shadowed names, repeated writes, shape-only reads and skip lists. It is well
/// formed, but not meant to run.
PlainProgram randomProgram(std::uint32_t seed);

}  // namespace proglint::testing
