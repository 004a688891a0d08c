#include <array>

#include "edit/adapters/to_desc/adapters.h"

namespace proglint::to_desc {
namespace {

/// A ProgramDesc only declares an array.
void createArray(OpConversion& op) {
  op.takeAttribute("dtype");
  const Ref array = op.draft.temporary("array", op.resultType());
  op.draft[array].overwritten = true;
  op.setResult(array);
}

Ref position(OpConversion& op, std::string_view operand) {
  return op.draft.cast(op.take(operand), DataType::Int64);
}

void arrayWrite(OpConversion& op) {
  const Ref array = op.take("array");
  op.draft.add(
      {"write_to_array", {{"X", {op.take("x")}}, {"I", {position(op, "i")}}}, {{"Out", {array}}}});
  op.setResult(array);
}

void arrayRead(OpConversion& op) {
  op.replace("i", position(op, "i"));
  op.translate();
}

Ref lengthOf(Draft& draft, Ref array) {
  return draft.emit("lod_array_length", {{"X", {array}}}, {},
                    draft.tensor(DataType::Int64, std::array<std::int64_t, 1>{1}));
}

/// One element, where a negative position counts from the end.
void sliceArrayDense(OpConversion& op) {
  Draft& draft = op.draft;
  const Ref array = op.take("input");
  const Ref length = lengthOf(draft, array);
  const Type& type = draft[length].type;
  const Ref start = position(op, "starts");
  const Ref shifted = draft.emit("elementwise_add", {{"X", {start}}, {"Y", {length}}}, {}, type);
  const Ref index = draft.emit("elementwise_mod", {{"X", {shifted}}, {"Y", {length}}}, {}, type);
  op.setResult(
      draft.emit("read_from_array", {{"X", {array}}, {"I", {index}}}, {}, op.resultType()));
}

/// Paddle 2 leaves the index of the parts empty.
void arrayToTensor(OpConversion& op) {
  op.translate();
  op.setResults({}, 1);
}

constexpr auto kArrayRows = std::to_array<Row>({
    {"array_read", arrayRead},
    {"array_to_tensor", arrayToTensor},
    {"array_write", arrayWrite},
    {"create_array", createArray},
    {"slice_array_dense", sliceArrayDense},
});

}  // namespace

std::span<const Row> arrayAdapters() { return kArrayRows; }

}  // namespace proglint::to_desc
