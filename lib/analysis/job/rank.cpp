#include "analysis/job/rank.h"

#include <algorithm>
#include <bit>
#include <set>
#include <unordered_set>

#include "analysis/job/conditions.h"
#include "analysis/job/contents.h"
#include "analysis/job/membership.h"
#include "analysis/memory/estimate.h"
#include "analysis/parallel/gradient_trace.h"
#include "load/desc/call_stack.h"
#include "ops/traits.h"
#include "semantics/control_flow.h"
#include "semantics/def_use.h"
#include "semantics/execution_order.h"
#include "semantics/layers.h"
#include "semantics/roles.h"
#include "support/checked.h"
#include "support/usage_error.h"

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
        guards_(program_.blocks.size()) {}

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
    }
    joinEqualBranches();
  }

 private:
  std::string_view keep(std::string_view text) { return rank_.arena.copyText(text); }

  /// For text that many ops have.
  std::string_view keepOnce(std::string_view text) {
    const auto found = texts_.find(text);
    return found != texts_.end() ? *found : *texts_.insert(keep(text)).first;
  }

  Site siteOf(const Op& op) {
    Site site{op.block.index(), op.index, keepOnce(op.type), keepOnce(layerOf(op))};
    if (const auto frame = userFrameOf(op)) {
      site.file = keepOnce(frame->file);
      site.line = frame->line;
    }
    return site;
  }

  void noteMesh(const Op& op) {
    const auto ranks = op.integers("op_dist_attr");
    if (ranks.empty() || std::ranges::max(ranks) <= rank_.highestRankNamed) return;
    rank_.highestRankNamed = std::ranges::max(ranks);
    rank_.namesHighestRank = siteOf(op);
  }

  void addCollective(const Op& op, const Collective& collective) {
    if (collective.kind == Exchange::Meeting) return;
    if (collective.kind == Exchange::Joining) {
      rank_.communicators.push_back({collective, membersJoinedBy(facts_, op), siteOf(op)});
      return;
    }
    RingUse& ring = rank_.rings[collective.ring];
    if (ring.size == 0) ring.size = collective.size;
    ring.splitsLayers =
        ring.splitsLayers || op.is(Trait::SplitsLayer) || op.flag("use_model_parallel");
    if (!collective.waits()) return;
    if (ring.ranks.empty() && !collective.isMessage()) ring.ranks = ranksByMesh(program_, op);
    Call call{.what = collective, .site = siteOf(op), .guard = guardOf(op.block)};
    if (collective.kind == Exchange::Receive) {
      describeReceived(op, call);
    } else if (!op.reads.empty() && collective.kind != Exchange::Barrier) {
      describeOperand(op, call);
    }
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
    const Site site = siteOf(op);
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
        rank_.repeatedSums.push_back(
            {name, siteOf(program_[gradient.summed]), siteOf(program_[gradient.summedAgain])});
      }
    }
  }

  // NOLINTNEXTLINE(misc-no-recursion): the loaders limit the nesting.
  const Guard* guardOf(BlockId block) {
    const OpId ownerId = program_[block].owner;
    if (!ownerId || block == program_.topBlock().id) return nullptr;
    if (guards_[block]) return *guards_[block];
    guards_[block] = nullptr;
    if (conditions_.size() == 0) conditions_ = groundsOfConditions(facts_, shapes_);
    const Op& owner = program_[ownerId];
    const Grounds& grounds = conditions_[ownerId];
    const Guard* outer = guardOf(owner.block);
    const bool isOnlyWay =
        std::ranges::count_if(owner.subBlocks,
                              [&](BlockId side) { return shapes_.reaches(side); }) == 1 &&
        owner.subBlocks.size() == 2;
    if (grounds.holds || isOnlyWay) return *(guards_[block] = outer);
    Guard guard = outer != nullptr ? *outer : Guard();
    if (!guard.onOwnData) guard.site = siteOf(owner);
    guard.nesting = mixed(guard.nesting, owner.is(Trait::Loop), block == owner.subBlocks.front());
    guard.form = mixed(guard.form, grounds.form);
    guard.numbers = mixed(guard.numbers, grounds.numbers);
    guard.onData = guard.onData || grounds.onData;
    guard.onOwnData = guard.onOwnData || grounds.onOwnData;
    return *(guards_[block] = rank_.arena.copy(std::span<const Guard>(&guard, 1)).data());
  }

  /// A ProgramDesc runs the other side under the negated condition, in an op of its own.
  bool areTwoSides(BlockId first, BlockId second) {
    if (!program_[first].owner || !program_[second].owner) return false;
    const Op& left = program_[program_[first].owner];
    const Op& right = program_[program_[second].owner];
    if (!left.is(Trait::Branch) || !right.is(Trait::Branch) || left.block != right.block)
      return false;
    if (left.id == right.id) return true;
    const OpId negation = facts_.get<DefUse>().soleWriter(conditionOf(right));
    return negation && program_[negation].reads.size() == 1 &&
           program_[negation].reads.front() == conditionOf(left);
  }

  /// Ranks meet whichever way they go, if both sides of a branch make the same calls.
  void joinEqualBranches() {
    std::vector<Call>& calls = rank_.calls;
    if (conditions_.size() == 0) return;
    const auto endOfBlock = [&](auto from) {
      return std::find_if(from, calls.end(),
                          [&](const Call& call) { return call.site.block != from->site.block; });
    };
    const auto key = [](const Call& call) {
      return mixed(call.wire(), call.what.ring, call.what.kind, call.what.partner);
    };
    std::vector<Call> kept;
    for (auto first = calls.begin(); first != calls.end();) {
      const auto second = endOfBlock(first);
      const auto end = endOfBlock(second);
      const BlockId block(first->site.block);
      const bool equal = second != end && areTwoSides(block, BlockId(second->site.block)) &&
                         std::ranges::equal(first, second, second, end, {}, key, key);
      for (; first != second; ++first) {
        kept.push_back(*first);
        if (equal) kept.back().guard = guardOf(program_[program_[block].owner].block);
      }
      if (equal) first = end;
    }
    calls = std::move(kept);
  }

  Facts& facts_;
  const Program& program_;
  const Shapes& shapes_;
  const std::vector<parallel::Update>& updates_;
  Contents contents_;
  Rank& rank_;
  std::unordered_set<std::string_view> texts_;
  IdMap<BlockId, std::optional<const Guard*>> guards_;
  /// Worked out for the first call that is in a sub-block.
  IdMap<OpId, Grounds> conditions_;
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

std::optional<std::int64_t> Call::elements() const {
  const auto count = hasShape ? elementCount(dims) : std::nullopt;
  return count ? std::optional(*count / what.parts) : std::nullopt;
}

std::optional<std::int64_t> Call::bytes() const {
  if (what.kind == Exchange::Barrier) return 0;
  const auto count = elements();
  if (!count || dataType == DataType::Unknown) return std::nullopt;
  return checkedMultiply(*count, elementBytes(dataType));
}

Digest Call::wire() const {
  Digest digest = what.isMessage() ? mixed(0, what.passesShape, what.parts)
                                   : mixed(1, what.kind, what.reduction, what.partner, what.size);
  for (const std::int64_t dim : dims) {
    if (dim != 1) digest = mixed(digest, dim);
  }
  return mixed(digest, dataType);
}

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

std::optional<RankMemory> measureMemory(Facts& facts) {
  try {
    const MemoryUsage& usage = facts.get<SizedRun>().usage;
    return RankMemory{usage.parameterBytes, usage.peakBytes(), usage.isComplete()};
  } catch (const UsageError&) {
    return std::nullopt;
  }
}

}  // namespace proglint::job
