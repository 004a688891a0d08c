#include "ops/schema.h"

#include <algorithm>

#include "ops/release.h"
#include "testing/catch.h"

namespace proglint {
namespace {

const OpSet kPaddle26(*findRelease("2.6"), false);
const OpSet kPaddle33(*findRelease("3.3"), false);
const OpSet kPir33(*findRelease("3.3"), true);

OpSchema schemaOf(OpSet set, std::string_view type) {
  const OpSchema* schema = set.find(type);
  REQUIRE(schema != nullptr);
  return *schema;
}

}  // namespace

TEST_CASE("every op of every table is found, and nothing else") {
  for (const OpSet set : {kPaddle26, kPaddle33, kPir33}) {
    const auto types = set.types();
    CHECK(types.size() > 1000);
    CHECK(std::ranges::is_sorted(types));
    CHECK(
        std::ranges::all_of(types, [set](auto type) { return schemaOf(set, type).type == type; }));
    for (const char* absent : {"", "#", "conv2", "relu\tsignature", "zzz"}) {
      CHECK(set.find(absent) == nullptr);
    }
  }
}

TEST_CASE("a schema holds slots, rivals and in-place pairs") {
  const OpSchema reshape = schemaOf(kPaddle26, "reshape2");
  CHECK(reshape.kernelInputs == KernelInputs::Signature);
  CHECK_FALSE(reshape.input("X")->optional);
  CHECK(reshape.input("ShapeTensor")->list);
  CHECK(reshape.output("XShape")->optional);
  CHECK(reshape.input("Mask") == nullptr);
  CHECK(reshape.rivalries.at(0).winner == "ShapeTensor");
  CHECK(reshape.rivalries.at(0).loser == "Shape");
  CHECK(reshape.inPlace.at(0).output == "Out");
}

TEST_CASE("schemas differ by release and build") {
  CHECK_FALSE(schemaOf(kPaddle26, "shape").inputs.at(0).noNeedBuffer);
  CHECK(schemaOf(kPaddle33, "shape").inputs.at(0).noNeedBuffer);
  CHECK(kPaddle33.find("recurrent") == nullptr);
  CHECK(kPaddle33.find("sync_batch_norm") != nullptr);
}

TEST_CASE("PIR schemas list operands in order and the attributes that kernels need") {
  const OpSchema concat = schemaOf(kPir33, "pd_op.concat");
  CHECK(concat.inputs.at(0).list);
  CHECK(concat.inputs.at(1).name == "axis");
  const OpSchema conv = schemaOf(kPir33, "pd_op.conv2d");
  CHECK(conv.attribute("strides")->type == AttributeType::Ints);
  CHECK(conv.attribute("strides")->required);
  const OpSchema patched = schemaOf(kPir33, "pd_op.repeat_interleave");
  CHECK_FALSE(patched.attribute("output_size")->required);
}

}  // namespace proglint
