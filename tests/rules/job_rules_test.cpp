#include "support/text.h"
#include "testing/catch.h"
#include "testing/job_folder.h"

namespace proglint::testing {
namespace {

Lines findingsOfJob(const Lines& ranks) { return JobFolder(ranks).findings(); }

/// With each finding cut off before its message.
Lines verdictOn(const Lines& ranks) {
  Lines found = findingsOfJob(ranks);
  for (std::string& line : found) line.resize(line.find(']') + 1);
  return found;
}

/// A PIR rank with the inputs 1 and 2 of one shape, 3 of another, and the scalar 4.
std::string pirRank(const std::string& ops) {
  return R"(data -> 1:float32[2,3] | name='x'
            data -> 2:float32[2,3] | name='y'
            data -> 3:float32[5] | name='z'
            data -> 4:float32[] | name='s'
         )" +
         ops;
}

std::string sumOf(int value, int ring = 0, int reduction = 0) {
  static int next = 100;
  return fmt::format("all_reduce {} -> {}:float32[{}] | ring_id={} reduce_type={}\n", value, ++next,
                     value == 3 ? "5" : "2,3", ring, reduction);
}

std::string sendTo(int peer, int ring = 0) {
  return fmt::format("send_v2 1 | ring_id={} peer={} use_calc_stream=true dynamic_shape=false\n",
                     ring, peer);
}

std::string receiveFrom(int peer, int ring = 0, const std::string& dims = "2,3") {
  static int next = 5000;
  return fmt::format(
      "recv_v2 -> {0}:float32[{1}] | ring_id={2} peer={3} out_shape=[{1}] dtype=dtype:float32 "
      "use_calc_stream=true dynamic_shape=false\n",
      ++next, dims, ring, peer);
}

/// A ProgramDesc rank that trains `a` and `b`. `exchange` stands between gradients and updates.
std::string replica(const std::string& exchange, const std::string& updated = "a,b",
                    const std::string& dims = "4") {
  std::string text = fmt::format(R"(
      var a,b float32[{0}] parameter
      var rate float32[1] persistable
      var x,h,y,y@GRAD,h@GRAD,a@GRAD,b@GRAD,fused float32[{0}]
      elementwise_mul X=x Y=a -> Out=h
      elementwise_mul X=h Y=b -> Out=y
      elementwise_mul_grad X=h Y=b Out@GRAD=y@GRAD -> X@GRAD=h@GRAD Y@GRAD=b@GRAD
      elementwise_mul_grad X=x Y=a Out@GRAD=h@GRAD -> Y@GRAD=a@GRAD
      {1})",
                                 dims, exchange);
  for (const std::string_view name : split(updated, ',')) {
    text += fmt::format("\nsgd Param={0} Grad={0}@GRAD LearningRate=rate -> ParamOut={0}", name);
  }
  return text;
}

std::string reduced(const std::string& names, int ring = 0) {
  std::string ops;
  for (const std::string_view name : split(names, ','))
    ops += fmt::format("c_allreduce_sum X={0}@GRAD -> Out={0}@GRAD | ring_id={1}\n", name, ring);
  return ops;
}

const Lines kMismatch{"error[collective-mismatch]"};

TEST_CASE("the rank that differs from the rest is named, once", "[job]") {
  const std::string sound = replica(reduced("a,b"));
  CHECK(findingsOfJob({sound, sound, sound}).empty());
  CHECK(findingsOfJob({replica(reduced("b")), sound, sound}) ==
        Lines{"error[collective-mismatch] rank 1: rank 0 lacks the c_allreduce_sum of the gradient "
              "of `a` on ring 0"});
  CHECK(findingsOfJob({sound, sound, replica(reduced("b,a")), sound}) ==
        Lines{"error[collective-mismatch] rank 2: the c_allreduce_sum of the gradient of `b` on "
              "rank 2 is paired with the c_allreduce_sum of the gradient of `a` on ranks 0, 1, 3"});
  CHECK(findingsOfJob({sound, replica(reduced("a,a,b"))}) ==
        Lines{"error[collective-mismatch] rank 1: only rank 1 has the c_allreduce_sum of the "
              "gradient of `a` on ring 0"});
  CHECK(verdictOn({replica(reduced("a"), "a"), replica(reduced("b"), "b")}) == kMismatch);
}

TEST_CASE("collectives must agree in all that travels", "[job]") {
  const auto against = [](const std::string& ops) {
    return verdictOn({pirRank(sumOf(1) + sumOf(2)), pirRank(ops)});
  };
  CHECK(against(sumOf(1) + sumOf(2)).empty());
  CHECK(against(sumOf(2) + sumOf(1)) == kMismatch);
  CHECK(against(sumOf(1) + sumOf(3)) == kMismatch);
  CHECK(against(sumOf(1) + sumOf(2, 0, 1)) == kMismatch);
  CHECK(against(sumOf(1) + sumOf(2, 7)) == kMismatch);
  CHECK(against(sumOf(1) + "broadcast 2 -> 9:float32[2,3] | ring_id=0 root=0") == kMismatch);
  const auto ofInput = [&](const std::string& type) {
    return against(fmt::format("{1}data -> 8:{0} | name='w'\nall_reduce 8 -> 9:{0} | ring_id=0",
                               type, sumOf(1)));
  };
  CHECK(ofInput("int32[2,3]") == kMismatch);
  CHECK(ofInput("float32[3,2]") == kMismatch);
  CHECK(ofInput("float32[-1,4]") == kMismatch);
  CHECK(ofInput("float32[-1,3]").empty());
  CHECK(ofInput("float32[6]").empty());
}

TEST_CASE("fused buffers hold the same gradients in one order", "[job]") {
  const auto fusing = [](const std::string& members) {
    return replica(fmt::format(
        "coalesce_tensor Input={0} -> Output={0} FusedOutput=fused | dtype=5 copy_data=true\n"
        "c_allreduce_sum X=fused -> Out=fused | ring_id=0",
        members));
  };
  CHECK(findingsOfJob({fusing("a@GRAD,b@GRAD"), fusing("a@GRAD,b@GRAD")}).empty());
  CHECK(
      findingsOfJob({fusing("a@GRAD,b@GRAD"), fusing("b@GRAD,a@GRAD")}) ==
      Lines{"error[collective-mismatch] rank 1: the buffer of c_allreduce_sum holds `b` on rank 1, "
            "but `a` on rank 0"});
}

TEST_CASE("replicas have the same parameters and update them alike", "[job]") {
  const std::string sound = replica(reduced("a,b"));
  CHECK(findingsOfJob({sound, replica(reduced("a,b"), "a,b", "5")}) ==
        Lines{"error[replica-mismatch] rank 1: `a` is float32[5] on rank 1, and float32[4] on "
              "rank 0"});
  CHECK(verdictOn({sound, replica(reduced("a,b"), "a")}) == Lines{"error[replica-mismatch]"});
}

TEST_CASE("a gradient is reduced once", "[job]") {
  const auto twice = [](const std::string& rank) { return verdictOn({rank, rank}); };
  CHECK(twice(replica("")) == Lines{"warning[unsynchronized-ranks]"});
  CHECK(twice(replica(reduced("a,b,a"))) == Lines{"warning[repeated-reduction]"});
  CHECK(twice(replica(reduced("a,b") + reduced("a,b", 1))).empty());
  // Each rank has the finding, and the job has it once.
  CHECK(twice(replica(reduced("a"))) == Lines{"error[unsynchronized-gradient]"});
}

TEST_CASE("a sharded gradient goes to the rank that updates its parameter", "[job]") {
  const auto sharded = [](int rootOfA, int rootOfB) {
    const std::string exchange = fmt::format(
        "c_reduce_sum X=a@GRAD -> Out=a@GRAD | ring_id=1 root_id={}\n"
        "c_reduce_sum X=b@GRAD -> Out=b@GRAD | ring_id=1 root_id={}",
        rootOfA, rootOfB);
    return verdictOn({replica(exchange, "a"), replica(exchange, "b")});
  };
  CHECK(sharded(0, 1).empty());
  CHECK(sharded(1, 1) == Lines{"error[misplaced-root]"});
  CHECK(sharded(0, 2) == Lines{"error[missing-rank]"});
}

TEST_CASE("a gradient that is reduced to a rank is used there", "[job]") {
  const std::string reduces =
      "c_reduce_sum X=a@GRAD -> Out=a@GRAD | ring_id=0 root_id=0\n"
      "c_reduce_sum X=b@GRAD -> Out=b@GRAD | ring_id=0 root_id=0\n";
  const std::string idle = replica(reduces, "a").substr(0, replica(reduces, "a").rfind("sgd"));
  CHECK(findingsOfJob({replica(reduces), idle}).empty());
  CHECK(findingsOfJob({replica(reduces, "a"), idle}) ==
        Lines{"error[misplaced-root] rank 0: the c_reduce_sum of the gradient of `b` has rank 0 as "
              "its root, and no rank updates `b`"});
  CHECK(findingsOfJob({replica(reduces + "relu X=b@GRAD -> Out=fused", "a"), idle}).empty());
}

TEST_CASE("ranks that compute the same results reduce the same one", "[job]") {
  const std::string both = "relu 1 -> 10:float32[2,3]\ntanh 1 -> 11:float32[2,3]\n";
  CHECK(verdictOn({pirRank(both + sumOf(10)), pirRank(both + sumOf(11))}) == kMismatch);
  CHECK(verdictOn({pirRank("relu 1 -> 10:float32[2,3]\n" + sumOf(10)), pirRank(both + sumOf(11))})
            .empty());
}

TEST_CASE("the names of the files can say how many ranks there are", "[job]") {
  JobFolder job({});
  for (const std::string name : {"rank0_of_3", "rank1_of_3"}) job.add(name, pirRank(sumOf(1)));
  CHECK(job.findings() == Lines{"error[missing-rank] rank 0: the names of the files say that the "
                                "job has 3 ranks, but it has 2 programs"});
  job.add("rank2_of_3", pirRank(sumOf(1)));
  CHECK(job.findings().empty());
}

TEST_CASE("ranks share a memory figure only if they have the same sizes", "[job]") {
  const auto ranks = JobFolder({replica(reduced("a,b", 1)), replica(reduced("a,b", 2)),
                                replica(reduced("a,b", 1), "a,b", "8")})
                         .report()["job"]["ranks"];
  // Two parameters and the learning rate.
  for (const auto& [rank, elements] : {std::pair(0, 9), {1, 9}, {2, 17}})
    CHECK(ranks[rank]["memory"]["parameter_bytes"] == elements * 4);
}

TEST_CASE("each send has a receive that fits", "[job]") {
  const Lines unmatched{"error[unmatched-message]"};
  const auto stages = [](const std::string& first, const std::string& second) {
    return verdictOn({pirRank(first), pirRank(second)});
  };
  // On ring 21 the second stage is peer 0.
  CHECK(stages(sendTo(1, 20) + receiveFrom(0, 21), receiveFrom(0, 20) + sendTo(1, 21)).empty());
  CHECK(stages(sendTo(1, 20) + receiveFrom(0, 21), receiveFrom(0, 20)) == unmatched);
  CHECK(stages(sendTo(1) + sendTo(1), receiveFrom(0)) == unmatched);
  CHECK(stages(sendTo(1, 20), receiveFrom(0, 20, "1,3")) == unmatched);
  CHECK(stages(sendTo(1, 20), receiveFrom(1, 20)) == unmatched);
  CHECK(stages(sendTo(2), receiveFrom(0)) == Lines{"error[missing-rank]"});
}

TEST_CASE("ranks that wait in a circle are found", "[job]") {
  const Lines cycle{"error[wait-cycle]"};
  CHECK(verdictOn({pirRank(sendTo(1) + receiveFrom(1)), pirRank(receiveFrom(0) + sendTo(0))})
            .empty());
  CHECK(verdictOn({pirRank(sendTo(1) + receiveFrom(1)), pirRank(sendTo(0) + receiveFrom(0))}) ==
        cycle);
  Lines shift;
  for (int rank = 0; rank < 6; ++rank)
    shift.push_back(pirRank(sendTo((rank + 1) % 6) + receiveFrom((rank + 5) % 6)));
  CHECK(verdictOn(shift) == cycle);
  shift[0] = pirRank(receiveFrom(5) + sendTo(1));
  CHECK(verdictOn(shift).empty());
  CHECK(verdictOn({pirRank(sumOf(1, 10) + sumOf(1, 12)), pirRank(sumOf(1, 11) + sumOf(1, 10)),
                   pirRank(sumOf(1, 12) + sumOf(1, 11))}) == cycle);
}

TEST_CASE("a guess about the groups gives no error, and the config settles it", "[job]") {
  const std::string first = replica(reduced("a,b", 3));
  const std::string second = replica(reduced("b,a", 3));
  JobFolder job({first, first, second, second});
  REQUIRE(job.findings().size() == 1);
  CHECK(job.findings()[0].starts_with("warning[collective-mismatch]"));
  const auto pairing = [&](const char* one, const char* other) {
    job.write("proglint.toml",
              fmt::format("[[groups]]\nring = 3\nranks = {}\n[[groups]]\nring = 3\nranks = {}", one,
                          other));
    return job.findings();
  };
  CHECK(pairing("[0, 1]", "[2, 3]").empty());
  CHECK(pairing("[0, 2]", "[1, 3]").at(0).starts_with("error[collective-mismatch]"));
  CHECK(pairing("[0, 1]", "[2, 3, 4]").at(0).starts_with("error[missing-rank]"));
}

TEST_CASE("startup programs say who is on a ring", "[job]") {
  const std::string calls = replica(reduced("a,b", 3));
  JobFolder job({calls, calls, replica("")});
  CHECK(job.findings().empty());
  for (int rank = 0; rank < 3; ++rank) {
    job.add(fmt::format("startup{}", rank),
            fmt::format("var id raw persistable\nc_comm_init X=id | ring_id=3 nranks=3 rank={} "
                        "endpoints='a,b,c'",
                        rank));
  }
  CHECK(job.findings().at(0).starts_with("error[collective-mismatch] rank 0: rank 2 lacks"));
  CHECK(job.report()["job"]["groups"][0]["source"] == "startup");
}

TEST_CASE("a condition around a collective must be the same for all ranks", "[job]") {
  const auto branch = [](const std::string& before, int tested, const std::string& otherwise) {
    const std::string rank = pirRank(fmt::format(R"({}
        full -> 10:float32[] | shape=dims:[] value=0.5 dtype=dtype:float32
        greater_than {} 10 -> 11:bool[]
        if 11
        {{
        {}cf.yield
        }}
        {{
        {}cf.yield
        }})",
                                                 before, tested, sumOf(1), otherwise));
    return verdictOn({rank, rank});
  };
  CHECK(branch("", 4, "") == Lines{"warning[conditional-collective]"});
  CHECK(branch("all_reduce 4 -> 9:float32[] | ring_id=0 reduce_type=1", 9, "").empty());
  CHECK(branch("", 4, sumOf(2)).empty());

  const auto loop = [](int turns) {
    return fmt::format(R"(
        var x float32[4]
        var i,n int64[1]
        var go bool[1]
        var s scopes
        fill_constant -> Out=i | shape=[1] dtype=3 value=0.0
        fill_constant -> Out=n | shape=[1] dtype=3 value={}.0
        less_than X=i Y=n -> Out=go
        while X=x,i,n Condition=go -> Out=x,i,go StepScopes=s | sub_block=#1
        block 0
        c_allreduce_sum X=x -> Out=x | ring_id=0
        increment X=i -> Out=i | step=1.0
        less_than X=i Y=n -> Out=go)",
                       turns);
  };
  CHECK(verdictOn({loop(3), loop(3)}).empty());
  CHECK(verdictOn({loop(3), loop(4)}) == Lines{"error[conditional-collective]"});
}

}  // namespace
}  // namespace proglint::testing
