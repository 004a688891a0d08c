#include <algorithm>

#include "load/load.h"
#include "ops/conditional_inputs.h"
#include "ops/exceptions.h"
#include "ops/traits.h"
#include "support/contains.h"
#include "support/text.h"
#include "support/wildcards.h"
#include "testing/catch.h"
#include "testing/sketch.h"

namespace proglint::testing {
namespace {

bool has(std::string_view type, Trait trait) {
  return traitsOf(type, contains(type, '.') ? Format::Pir : Format::Protobuf).has(trait);
}

TEST_CASE("traits follow from the tables and hold in both formats") {
  for (const char* type : {"relu", "pd_op.relu", "conv2d_grad", "builtin.combine", "while"}) {
    CHECK(has(type, Trait::SelfContained));
  }
  for (const char* type : {"pd_op.relu_", "pd_op.array_pop", "reduce", "save", "print", "load",
                           "delete_var", "no_such_op", "custom_op.relu", "builtin.group"}) {
    INFO(type);
    CHECK_FALSE(has(type, Trait::SelfContained));
  }
  for (const char* type : {"uniform_random", "pd_op.uniform", "bernoulli", "pd_op.bernoulli"}) {
    CHECK(has(type, Trait::Random));
  }
  CHECK(has("adam", Trait::Optimizer));
  CHECK(has("pd_op.adam_", Trait::Optimizer));
  CHECK_FALSE(has("dgc", Trait::Optimizer));
  CHECK(has("reduce", Trait::Communicates));
  CHECK_FALSE(has("c_embedding", Trait::Communicates));
}

TEST_CASE("ops that only share a name do not share traits") {
  CHECK(has("sum", Trait::SkipsEmptyInput));
  CHECK_FALSE(has("pd_op.sum", Trait::SkipsEmptyInput));
  CHECK(has("builtin.split", Trait::SplitsList));
  CHECK_FALSE(has("pd_op.split", Trait::SplitsList));
  CHECK_FALSE(has("custom_op.fetch", Trait::Fetch));
}

TEST_CASE("every exception names an op of some release, or one that Paddle has dropped") {
  std::vector<std::string_view> names{
      "allreduce", "ncclAllReduce", "checkpoint_notify",      "prefetch",
      "recv",      "tensor_slice",  "rnn_memory_helper_grad", "roi_perspective_transform_grad"};
  for (const Release& release : allReleases()) {
    for (const bool pir : {false, true}) {
      for (std::string_view type : OpSet(release, pir).types()) {
        names.push_back(type);
        if (type.ends_with('_')) type.remove_suffix(1);
        names.insert(names.end(), {type, type.substr(type.find('.') + 1)});
      }
    }
  }
  for (const std::string_view line : split(exceptions::traits(), '\n')) {
    if (line.empty() || line.starts_with('#')) continue;
    for (std::string_view word : split(line.substr(line.find(' ')), ' ')) {
      if (word.empty()) continue;
      word.remove_prefix(word.find_last_of("!:") + 1);
      INFO(word);
      const auto matches = [&](auto name) { return matchesWildcards(word, name); };
      CHECK((contains(names, word) || std::ranges::any_of(names, matches)));
    }
  }
}

TEST_CASE("affine_channel_grad reads X only for the gradients of its parameters") {
  const Program program = loadProgram(sketch(R"(
    var x,g float32[4]
    affine_channel_grad X=x -> X@GRAD=g
    affine_channel_grad X=x -> Bias@GRAD=g)"));
  CHECK(takesOnlyShape(*findRelease("2.6"), program.ops[0], "X"));
  CHECK_FALSE(takesOnlyShape(*findRelease("3.3"), program.ops[0], "X"));
  CHECK_FALSE(takesOnlyShape(*findRelease("2.6"), program.ops[1], "X"));
}

}  // namespace

}  // namespace proglint::testing
