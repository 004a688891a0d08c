#include "analysis/job/rank.h"

#include <algorithm>
#include <bit>

#include "analysis/job/contents.h"
#include "analysis/job/guards.h"
#include "analysis/job/membership.h"
#include "analysis/memory/estimate.h"
#include "analysis/parallel/gradient_trace.h"
#include "ops/traits.h"
#include "semantics/def_use.h"
#include "semantics/execution_order.h"
#include "semantics/roles.h"
#include "support/contains.h"

namespace proglint::job {
namespace {

Digest methodOf(const Op& op) {
  Digest method = digestOf(plainName(op));
  for (const Attribute& attribute : op.attributes) {
    if (attribute.reals().size() == 1)
      method += mixed(digestOf(attribute.name), std::bit_cast<Digest>(attribute.reals().front()));
  }
  return method;
}

class RankReader {
 public:
  RankReader(Facts& facts, Rank& rank)
      : facts_(facts),
        program_(facts.program),
        shapes_(givesSizes(facts.options) ? facts.get<SizedRun>().usage.shapes
                                          : facts.get<Shapes>()),
        updates_(facts.get<parallel::Updates>().all),
        contents_(facts, shapes_),
        rank_(rank),
        sites_(rank.arena),
        guards_(facts, shapes_, sites_) {}

  void read() {
    for (const OpId id : facts_.get<ExecutionOrder>().ops()) {
      const Op& op = program_[id];
      if (!shapes_.reaches(op.block)) continue;
      const auto collective = collectiveOf(op);
      if (collective) addCollective(op, *collective);
      if (op.is(Trait::Optimizer)) addUpdates(op);
      if (!collective && op.is(Trait::Communicates, Trait::ExchangesGradients) &&
          !op.is(Trait::PassesOn)) {
        rank_.sharesTraining = true;
      }
      noteMesh(op);
      contents_.apply(op, collective);
      noteComputed(op);
    }
    guards_.joinEqualBranches(rank_.calls);
  }

 private:
  std::string_view keep(std::string_view text) { return rank_.arena.copyText(text); }

  void noteMesh(const Op& op) {
    const auto ranks = op.integers("op_dist_attr");
    if (ranks.empty() || std::ranges::max(ranks) <= rank_.highestRankNamed) return;
    rank_.highestRankNamed = std::ranges::max(ranks);
    rank_.namesHighestRank = sites_.of(op);
  }

  /// Ranks may each take their own part of a split, so the members of a list are left out.
  void noteComputed(const Op& op) {
    if (op.reads.empty() || op.writes.empty() ||
        op.is(Trait::Gradient, Trait::Optimizer, Trait::Builtin, Trait::Feed, Trait::Reader)) {
      return;
    }
    for (const Slot& slot : op.outputs) {
      if (slot.vars.size() != 1) continue;
      const Content& content = contents_.of(slot.vars.front());
      if (content.identity != 0 && !content.isGradient)
        rank_.computed.push_back(static_cast<std::uint32_t>(content.identity));
    }
  }

  bool isReadAfter(const Op& op) {
    const auto& storage = facts_.get<Storage>();
    const auto& order = facts_.get<ExecutionOrder>();
    const auto isReadLater = [&](VarId var) {
      return std::ranges::any_of(facts_.get<DefUse>().readers(var), [&](const Use& use) {
        const Op& reader = program_[use.op];
        const bool onlyWaits = reader.is(Trait::PassesOn) && contains(reader.writes, var);
        return !onlyWaits && order.runs(reader.block) && order.step(use.op) > order.step(op.id);
      });
    };
    return std::ranges::any_of(op.writes, [&](VarId var) {
      return isReadLater(var) || isReadLater(storage.tensor(var)) || program_[var].persistable ||
             !contents_.of(var).members.empty();
    });
  }

  void addCollective(const Op& op, const Collective& collective) {
    if (collective.kind == Exchange::Meeting) return;
    if (collective.kind == Exchange::Joining) {
      rank_.communicators.push_back({collective, membersJoinedBy(facts_, op), sites_.of(op)});
      return;
    }
    RingUse& ring = rank_.rings[collective.ring];
    if (ring.size == 0) ring.size = collective.size;
    ring.splitsLayers =
        ring.splitsLayers || op.is(Trait::SplitsLayer) || op.flag("use_model_parallel");
    if (!collective.waits()) return;
    if (ring.ranks.empty() && !collective.isMessage()) ring.ranks = ranksByMesh(program_, op);
    Call call{.what = collective, .site = sites_.of(op), .guard = guards_.of(op.block)};
    if (collective.kind == Exchange::Receive) {
      describeReceived(op, call);
    } else if (!op.reads.empty() && collective.kind != Exchange::Barrier) {
      describeOperand(op, call);
    }
    call.isWasted =
        collective.kind == Exchange::Reduce && call.guard == nullptr && !isReadAfter(op);
    rank_.calls.push_back(call);
  }

  void describeOperand(const Op& op, Call& call) {
    const auto& storage = facts_.get<Storage>();
    const auto given = storage.tensorsIn(op.inputs, "X");
    const VarId var = given.empty() ? op.reads.front() : given.front();
    call.tensor = keep(program_[var].displayName());
    if (call.what.kind == Exchange::Computation || given.size() != 1) return;
    const Content& content = contents_.of(var);
    const shapes::Tensor& tensor = *content.tensor;
    call.dataType = tensor.dataType;
    // A declaration without dims may never have been filled in, and only the root's tensor is sent.
    call.hasShape = tensor.kind == VarKind::DenseTensor && tensor.ranked &&
                    !call.what.passesShape && call.what.kind != Exchange::Scatter &&
                    (tensor.trusted || !tensor.dims.empty() || isResultOfOp(tensor));
    const auto dims = rank_.arena.make<std::int64_t>(call.hasShape ? tensor.rank() : 0);
    for (std::size_t i = 0; i < dims.size(); ++i) dims[i] = tensor.dims[i].value();
    call.dims = dims;
    call.carriesGradients = content.isGradient;
    call.carriesState = program_[storage.tensor(var)].persistable;
    const auto parameters = rank_.arena.copy(content.parameters);
    call.identity = parameters.empty() ? content.identity : mixed(1, content.isGradient);
    for (std::string_view& name : parameters) {
      name = keep(name);
      call.identity = mixed(call.identity, digestOf(name));
    }
    call.parameters = parameters;
    if (call.what.isMessage()) call.identity = identityByName(var);
  }

  [[nodiscard]] bool isResultOfOp(const shapes::Tensor& tensor) const {
    return tensor.rankOrigin.cause() != shapes::Cause::NoFunction && program_.version >= 2'005'000;
  }

  /// Fleet gives a tensor one name on both sides of a cut.
  [[nodiscard]] Digest identityByName(VarId var) const {
    const std::string_view name = program_[var].displayName();
    return name.starts_with('%') ? 0 : digestOf(name);
  }

  void describeReceived(const Op& op, Call& call) {
    if (op.writes.empty()) return;
    const Variable& var = program_[op.writes.front()];
    call.tensor = keep(var.displayName());
    call.identity = identityByName(var.id);
    if (const auto code = op.integer("dtype")) call.dataType = dataTypeFromCode(*code);
    if (const auto name = op.text("dtype")) call.dataType = dataTypeNamed(*name);
    call.hasShape = var.type.kind == VarKind::DenseTensor && !call.what.passesShape &&
                    !op.integers("out_shape").empty();
    if (call.hasShape) call.dims = rank_.arena.copy(op.integers("out_shape"));
  }

  void addUpdates(const Op& op) {
    const auto own = std::ranges::equal_range(updates_, op.id, {}, &parallel::Update::op);
    const Site site = sites_.of(op);
    const Digest method = methodOf(op);
    for (const parallel::Update& update : own) {
      const Variable& parameter = program_[update.parameter];
      const Type& type = parameter.type;
      const std::string_view name = keep(parameter.displayName());
      rank_.trained.push_back({name, type.dataType, rank_.arena.copy(type.dims), site, method});
      // Paddle works out the exchanges of distributed tensors, and their types say what is missing.
      rank_.sharesTraining = rank_.sharesTraining || type.distribution != nullptr;
      const Content& gradient = contents_.of(update.gradient);
      if (gradient.summed && gradient.summedAgain) {
        rank_.repeatedSums.push_back({name, sites_.of(program_[gradient.summed]),
                                      sites_.of(program_[gradient.summedAgain])});
      }
    }
  }

  Facts& facts_;
  const Program& program_;
  const Shapes& shapes_;
  const std::vector<parallel::Update>& updates_;
  Contents contents_;
  Rank& rank_;
  Sites sites_;
  Guards guards_;
};

bool exchangesTraining(Facts& facts, const Rank& rank) {
  const auto carries = [](const Call& call) {
    return call.carriesState || !call.parameters.empty() || call.what.kind == Exchange::Computation;
  };
  if (std::ranges::any_of(rank.calls, carries) ||
      std::ranges::any_of(rank.rings, [](const auto& ring) { return ring.second.splitsLayers; })) {
    return true;
  }
  if (rank.calls.empty()) return false;
  const auto& trace = facts.get<parallel::GradientTrace>();
  return !trace.modelRings.empty() || trace.ownWeights || trace.hiddenShare ||
         std::ranges::any_of(trace.updates, [](const parallel::TracedUpdate& update) {
           return static_cast<bool>(update.state.reduction);
         });
}

}  // namespace

Rank::Rank(Facts& facts) {
  RankReader(facts, *this).read();
  calls.shrink_to_fit();
  for (std::uint32_t i = 0; i < calls.size(); ++i) rings[calls[i].what.ring].calls.push_back(i);
  std::ranges::stable_sort(trained, {}, &Trained::name);
  trained.shrink_to_fit();
  for (const Trained& one : trained) {
    trainedNames = mixed(trainedNames, digestOf(one.name));
    training = mixed(training, trainedNames, one.dataType, one.method);
    for (const std::int64_t dim : one.dims) training = mixed(training, dim);
  }
  for (const Variable& var : facts.program.variables) {
    if (var.persistable) heldParameters.push_back(digestOf(var.displayName()));
  }
  std::ranges::sort(heldParameters);
  isStartup = facts.get<Roles>().kind() == ProgramKind::Startup ||
              (!communicators.empty() && trained.empty() && !facts.program.has(Trait::Fetch));
  sharesTraining = sharesTraining || exchangesTraining(facts, *this);
}

const Trained* Rank::findTrained(std::string_view name) const {
  const auto found = std::ranges::lower_bound(trained, name, {}, &Trained::name);
  return found != trained.end() && found->name == name ? &*found : nullptr;
}

bool Rank::holdsParameter(std::string_view name) const {
  return std::ranges::binary_search(heldParameters, digestOf(name));
}

}  // namespace proglint::job
