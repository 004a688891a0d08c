#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "compare/op_vocabulary.h"
#include "ir/program.h"

namespace proglint {

/// One place in an op's inputs or outputs.
struct Terminal {
  /// A hash of the slot's name and the position in it.
  std::uint64_t key = 0;
  /// The position of the slot among the op's inputs or outputs.
  std::uint32_t slot = 0;
  VarId var;
  /// For an input, the op whose result it gets, if any, and the key of that output.
  OpId source;
  std::uint64_t sourceKey = 0;
};

/// Hashes of an op, each of more than the one before. None depends on a temporary's name.
struct OpKeys {
  std::uint64_t type = 0;
  std::uint64_t withAttributes = 0;
  /// The type with the parameters or port that the op touches; 0 if there is none.
  std::uint64_t landmark = 0;
  /// With the attributes, and with all that the op's inputs are computed from.
  std::uint64_t history = 0;
};

/// What two programs have in common that ops can be recognised by.
struct CommonGround {
  /// Slots and attributes differ between formats, so across them an op's only terminals are the
  /// parameters that it reads.
  bool sameFormat = true;
  /// False if each side has parameter names that the other lacks. Paddle numbers layers as they are
  /// made, so one name may then stand for different layers, and keys use only shapes.
  bool sameNames = true;
};

/// A program's data flow with the names of its temporaries taken out.
class OpGraph {
 public:
  OpGraph(const Program& loaded, CommonGround shared);

  /// Sorted by key.
  [[nodiscard]] std::span<const Terminal> inputs(OpId op) const { return range(2 * op.index()); }
  [[nodiscard]] std::span<const Terminal> outputs(OpId op) const {
    return range(2 * op.index() + 1);
  }
  [[nodiscard]] const OpKeys& keys(OpId op) const { return keys_[op]; }
  [[nodiscard]] OpPart part(OpId op) const { return parts_[op]; }

  const Program& program;
  const CommonGround ground;

 private:
  [[nodiscard]] std::span<const Terminal> range(std::size_t index) const {
    return std::span(terminals_).subspan(starts_[index], starts_[index + 1] - starts_[index]);
  }

  void addTerminals(const Op& op, std::span<const Slot> slots);
  void addParameterTerminals();
  void findSources();
  [[nodiscard]] std::uint64_t keyOfNamed(const Variable& var) const;
  void makeKeys(const Op& op, std::uint64_t typeKey);

  std::vector<Terminal> terminals_;
  std::vector<std::size_t> starts_{0};
  IdMap<OpId, OpKeys> keys_;
  IdMap<OpId, OpPart> parts_;
};

/// Calls `visit` for each key of two sorted lists, with null for a side that lacks it.
template <class Item, class Key, class Visit>
void forEachByKey(std::span<const Item> before, std::span<const Item> after, Key Item::*key,
                  Visit visit) {
  auto one = before.begin();
  auto other = after.begin();
  while (one != before.end() || other != after.end()) {
    const bool takeOld =
        other == after.end() || (one != before.end() && (*one).*key <= (*other).*key);
    const bool takeNew =
        one == before.end() || (other != after.end() && (*other).*key <= (*one).*key);
    visit(takeOld ? &*one++ : nullptr, takeNew ? &*other++ : nullptr);
  }
}

}  // namespace proglint
