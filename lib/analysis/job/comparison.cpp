#include <algorithm>
#include <array>
#include <iterator>
#include <limits>
#include <unordered_set>
#include <utility>

#include "analysis/job/channels.h"

namespace proglint::job {
namespace {

using Kind = Mismatch::Kind;

/// A tensor may be flat on one side. One that is laid out otherwise gets mixed up.
bool shapesDiffer(const Call& left, const Call& right) {
  if (!left.hasShape || !right.hasShape) return false;
  const auto mine = left.elements();
  const auto theirs = right.elements();
  if (mine && theirs && mine != theirs) return true;
  if (left.dims.size() != right.dims.size() || left.what.parts != right.what.parts) return false;
  if (mine && theirs) {
    const auto squeezed = [](std::span<const std::int64_t> dims) {
      std::vector<std::int64_t> kept;
      std::ranges::remove_copy(dims, std::back_inserter(kept), 1);
      return kept;
    };
    if (std::ranges::equal(left.dims, right.dims)) return false;
    const auto first = squeezed(left.dims);
    const auto second = squeezed(right.dims);
    return first.size() == second.size() && first != second;
  }
  return !std::ranges::equal(left.dims, right.dims, [](std::int64_t one, std::int64_t other) {
    return one == other || one < 0 || other < 0;
  });
}

std::optional<Kind> wireDifference(const Call& left, const Call& right) {
  const Collective& mine = left.what;
  const Collective& theirs = right.what;
  if (!mine.isMessage()) {
    if (mine.kind != theirs.kind) return Kind::Operation;
    if (mine.kind == Exchange::Computation && left.site.type != right.site.type)
      return Kind::Operation;
    if (mine.reduction != theirs.reduction) return Kind::Reduction;
    if (mine.partner != theirs.partner) return Kind::Root;
  }
  if (left.dataType != right.dataType && left.dataType != DataType::Unknown &&
      right.dataType != DataType::Unknown) {
    return Kind::DataType;
  }
  if (shapesDiffer(left, right)) return Kind::Shape;
  const bool sizesDiffer = mine.size > 0 && theirs.size > 0 && mine.size != theirs.size;
  if (sizesDiffer || mine.passesShape != theirs.passesShape) return Kind::Protocol;
  return std::nullopt;
}

Digest keyOf(const Call& call) { return mixed(call.wire(), call.identity); }

/// A party, and what it has anywhere on the channel.
class Repertoire {
 public:
  Repertoire(const Rank& owner, const Party& one) : party(one), rank_(owner) {}

  bool makes(const Call& call) {
    if (keys_.empty()) {
      for (const Call* own : party.calls) keys_.insert(keyOf(*own));
    }
    return call.identity != 0 && keys_.contains(keyOf(call));
  }

  [[nodiscard]] bool holdsParametersOf(const Call& call) const {
    return !call.parameters.empty() &&
           std::ranges::all_of(call.parameters,
                               [&](std::string_view name) { return rank_.holdsParameter(name); });
  }

  bool computes(const Call& call) {
    if (computed_.empty()) computed_.insert(rank_.computed.begin(), rank_.computed.end());
    return computed_.contains(static_cast<std::uint32_t>(call.identity));
  }

  const Party& party;

 private:
  const Rank& rank_;
  std::unordered_set<Digest> keys_;
  std::unordered_set<std::uint32_t> computed_;
};

/// Two parties, call by call.
class Pairing {
 public:
  Pairing(Repertoire& usual, Repertoire& compared) : rest_(usual), odd_(compared) {}

  /// Up to and including `last`.
  std::optional<std::pair<std::size_t, Kind>> firstDifference(std::size_t last) {
    const std::size_t count = std::max(rest_.party.calls.size(), odd_.party.calls.size());
    for (std::size_t i = 0; i < count && i <= last; ++i) {
      if (const auto kind = differenceAt(i)) return std::pair(i, *kind);
    }
    return std::nullopt;
  }

 private:
  std::optional<Kind> differenceAt(std::size_t position) {
    const Call* usual = rest_.party.at(position);
    const Call* own = odd_.party.at(position);
    if (own == nullptr) return Kind::Lacks;
    if (usual == nullptr) return Kind::Adds;
    const auto onWire = wireDifference(*usual, *own);
    const bool alike = usual->identity == own->identity;
    if (!onWire && (alike || usual->identity == 0 || own->identity == 0)) return std::nullopt;
    if (skipsTo(rest_.party, odd_.party, position, !onWire)) return Kind::Lacks;
    if (skipsTo(odd_.party, rest_.party, position, !onWire)) return Kind::Adds;
    if (!alike && odd_.makes(*usual) && rest_.makes(*own)) return onWire ? Kind::Order : Kind::Swap;
    if (!onWire && own->what.reduction != Reduction::None && odd_.computes(*usual) &&
        rest_.computes(*own)) {
      return Kind::Content;
    }
    const bool carriesOthers = !alike && !own->what.isMessage() && odd_.holdsParametersOf(*usual) &&
                               rest_.holdsParametersOf(*own) &&
                               usual->carriesGradients == own->carriesGradients;
    if (!carriesOthers || (onWire && onWire != Kind::Shape)) return onWire;
    return usual->parameters.size() + own->parameters.size() > 2 ? Kind::Members : Kind::Content;
  }

  /// Whether `longer` has calls at `position` that `shorter` leaves out.
  static bool skipsTo(const Party& longer, const Party& shorter, std::size_t position,
                      bool needsIdentity) {
    if (longer.calls.size() <= shorter.calls.size()) return false;
    const Call& next = *shorter.calls[position];
    const std::size_t surplus = longer.calls.size() - shorter.calls.size();
    return std::ranges::any_of(std::array{std::size_t{1}, surplus}, [&](std::size_t skipped) {
      const Call& later = *longer.calls[position + skipped];
      return !wireDifference(later, next) && (!needsIdentity || later.identity == next.identity);
    });
  }

  Repertoire& rest_;
  Repertoire& odd_;
};

Digest nestingOf(const Call* call) {
  return call != nullptr && call->guard != nullptr ? call->guard->nesting : 0;
}

/// The stages of a pipeline compute their conditions in different ways.
bool guardsDiffer(const Call& left, const Call& right) {
  if (nestingOf(&left) != nestingOf(&right)) return true;
  if (left.guard == nullptr || right.guard == nullptr) return false;
  if (left.guard->form != right.guard->form) return !left.what.isMessage();
  return left.guard->numbers != right.guard->numbers;
}

class ChannelComparer {
 public:
  ChannelComparer(Ranks all, const Channel& compared)
      : ranks_(all), channel_(compared), usual_(commonestParty(compared)) {}

  Comparison run() {
    const bool hasNoPeer = std::ranges::count(channel_.parties, kNoRank, &Party::rank) > 0;
    if (hasNoPeer) return {withoutPeer()};
    Comparison found{betweenParties()};
    const std::size_t agreed = found.mismatch ? found.mismatch->position : usual_.calls.size();
    if (auto beyond = beyondGroup(agreed)) return {std::move(beyond)};
    found.guards = guardMismatch(agreed);
    // A loop on one side may well stand for several calls on the other.
    if (found.mismatch && found.guards) found.mismatch->certain = false;
    return found;
  }

 private:
  [[nodiscard]] bool isBeyondJob(const Call& call) const {
    return call.what.size > std::ssize(ranks_) || call.what.partner >= std::ssize(ranks_);
  }

  [[nodiscard]] Mismatch withoutPeer() const {
    const Party& party = channel_.parties[channel_.parties[0].rank == kNoRank ? 1 : 0];
    const Call& call = *party.calls.front();
    const Group& group = *channel_.group;
    Kind kind = group.source == Group::Source::Inferred ? Kind::Alone : Kind::BeyondGroup;
    if (isBeyondJob(call)) kind = Kind::BeyondJob;
    return {kind, &channel_, 0, {{party.rank}, &call}, {}, group.certain || isBeyondJob(call)};
  }

  [[nodiscard]] std::optional<Mismatch> beyondGroup(std::size_t agreed) const {
    const Group& group = *channel_.group;
    const std::int64_t size = group.partSize > 0 ? group.partSize : std::ssize(group.ranks);
    for (std::size_t i = 0; i < agreed && !channel_.carriesMessages; ++i) {
      const Call& call = *usual_.calls[i];
      Mismatch found{Kind::BeyondGroup, &channel_, i, {{}, &call}};
      if (isBeyondJob(call)) {
        found.kind = Kind::BeyondJob;
      } else if (group.ranks.size() == 1 && group.source == Group::Source::Inferred &&
                 useOf(*ranks_[usual_.rank], group.ring).size != 1) {
        found.kind = Kind::Alone;
      } else if (call.what.partner < size && (call.what.size == 0 || call.what.size == size)) {
        continue;
      }
      found.odd.ranks = ranksFrom(usual_, [](const Party&) { return true; });
      return found;
    }
    return std::nullopt;
  }

  /// `first`, and the other parties that pass the test.
  template <class Test>
  RankList ranksFrom(const Party& first, const Test& test) const {
    RankList found{first.rank};
    for (const Party& party : channel_.parties) {
      if (&party != &first && test(party)) found.push_back(party.rank);
    }
    return found;
  }

  [[nodiscard]] std::optional<Mismatch> betweenParties() const {
    Repertoire usual(*ranks_[usual_.rank], usual_);
    std::vector<std::optional<std::pair<std::size_t, Kind>>> differences;
    const Party* odd = nullptr;
    std::pair first{std::numeric_limits<std::size_t>::max(), Kind::Lacks};
    for (const Party& party : channel_.parties) {
      Repertoire own(*ranks_[party.rank], party);
      const auto& found = differences.emplace_back(
          &party == &usual_ ? std::nullopt : Pairing(usual, own).firstDifference(first.first));
      if (!found || found->first == first.first) continue;
      first = *found;
      odd = &party;
    }
    if (odd == nullptr) return std::nullopt;
    const auto differenceOf = [&](const Party& party) {
      return differences[&party - channel_.parties.data()];
    };
    const std::size_t position = first.first;
    Mismatch found{first.second, &channel_, position};
    found.odd = {ranksFrom(*odd, [&](const Party& party) { return differenceOf(party) == first; }),
                 odd->at(position)};
    const auto agrees = [&](const Party& party) {
      return !differenceOf(party) || differenceOf(party)->first > position;
    };
    found.rest = {ranksFrom(usual_, agrees), usual_.at(position)};
    found.certain = isCertain(found) && !onlyDataDecides(found, *odd);
    return found;
  }

  [[nodiscard]] bool isCertain(const Mismatch& found) const {
    const Group& group = *channel_.group;
    if (!channel_.carriesMessages)
      return cannotStandApart(group, found.odd.ranks.size(), found.rest.ranks.size());
    return group.certain || (group.isPair && found.kind == Kind::Swap);
  }

  /// A call that one side lacks does no harm as long as the other side's condition is false.
  [[nodiscard]] bool onlyDataDecides(const Mismatch& found, const Party& odd) const {
    const auto hasOwnCondition = [&](const Party& party, const Party& other) {
      const Call* call = party.at(found.position);
      if (call == nullptr || call->guard == nullptr || !call->guard->onData) return false;
      const Digest nesting = call->guard->nesting;
      return nestingOf(other.at(found.position)) != nesting &&
             nestingOf(other.at(found.position - 1)) != nesting;
    };
    return hasOwnCondition(odd, usual_) || hasOwnCondition(usual_, odd);
  }

  [[nodiscard]] std::optional<GuardMismatch> guardMismatch(std::size_t agreed) const {
    for (const Party& odd : channel_.parties) {
      const auto differs = [&](const Party& party, std::size_t position) {
        return guardsDiffer(*party.calls[position], *usual_.calls[position]);
      };
      for (std::size_t i = 0; i < agreed; ++i) {
        if (!differs(odd, i)) continue;
        GuardMismatch found{
            &channel_,
            {ranksFrom(odd, [&](const Party& party) { return differs(party, i); }), odd.calls[i]},
            {ranksFrom(usual_, [&](const Party& party) { return !differs(party, i); }),
             usual_.calls[i]}};
        const Guard* mine = found.odd.call->guard;
        const Guard* theirs = found.rest.call->guard;
        found.certain =
            mine != nullptr && theirs != nullptr && mine->nesting == theirs->nesting &&
            mine->form == theirs->form && !mine->onData && !theirs->onData &&
            (channel_.carriesMessages ? channel_.group->certain
                                      : cannotStandApart(*channel_.group, found.odd.ranks.size(),
                                                         found.rest.ranks.size()));
        return found;
      }
    }
    return std::nullopt;
  }

  Ranks ranks_;
  const Channel& channel_;
  const Party& usual_;
};

}  // namespace

Comparison compareParties(Ranks ranks, const Channel& channel) {
  return ChannelComparer(ranks, channel).run();
}

}  // namespace proglint::job
