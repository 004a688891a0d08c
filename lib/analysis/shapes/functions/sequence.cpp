// Recurrent layers, decoders and ops on sequences with a LoD.

#include <array>

#include "analysis/shapes/functions/families.h"
#include "support/text.h"

namespace proglint::shapes {
namespace {

/// All layers' matrices come first, two for each direction, and then their biases.
void checkRecurrentWeights(Call& call, const Tensor& x, Dim gates, Dim hidden, Dim cells,
                           Dim directions) {
  const auto weights = call.list({"WeightList", "weight_list"});
  if (differ(std::ssize(weights), cells * 4)) {
    call.conflict({}, "has {}, but needs {} for its layers and directions",
                  counted(weights.size(), "weight"), (cells * 4).value());
  }
  for (std::size_t i = 0; i < weights.size(); ++i) {
    requireSameType(call, x, weights[i]);
    if (i >= weights.size() / 2) {
      const Dim spare = product(weights[i].dims) - gates * hidden;
      if (spare.below(0)) requireCount(call, weights[i], gates * hidden);
      continue;
    }
    requireRank(call, weights[i], 2);
    const bool firstLayer = static_cast<std::int64_t>(i / 2) < directions.value();
    const Dim incoming = firstLayer ? x.dims[2] : hidden * directions;
    const Dim width = i % 2 == 1 ? hidden : incoming;
    agree(call, x, width, weights[i], weights[i].dims[1], "widths");
    agree(call, x, gates * hidden, weights[i], weights[i].dims[0], "sizes of the gates");
  }
}

void recurrentLayer(Call& call) {
  const Tensor x = ranked(call, {"Input", "x"}, 3);
  const std::string_view mode = call.choice("mode", {"RNN_TANH", "RNN_RELU", "LSTM", "GRU"});
  Dim gates = mode == "GRU" ? 3 : 1;
  if (mode == "LSTM") gates = 4;
  const Dim directions = call.flag("is_bidirec") ? 2 : 1;
  const Dim hidden = positive(call, "hidden_size", 100);
  const Dim cells = directions * positive(call, "num_layers", 1);
  SmallVector<Tensor> states;
  for (const Tensor& state : call.list({"PreState", "pre_state"})) {
    requireRank(call, state, 3);
    requireSameType(call, x, state);
    if (differ(state.dims[0], cells) || differ(state.dims[2], hidden)) {
      call.conflict(state, "needs a state of [{}, -1, {}], but is given {}", cells.value(),
                    hidden.value(), call.show(state));
    }
    agree(call, state, state.dims[1], x, x.dims[1], "batch sizes");
    states.add(Call::like(state));
  }
  if (states.size() != (mode == "LSTM" ? 2U : 1U)) {
    call.conflict({}, "has mode {} and {}", mode, counted(states.size(), "initial state"));
  }
  checkRecurrentWeights(call, x, gates, hidden, cells, directions);
  if (const auto lengths = call.optional("SequenceLength"); lengths && lengths->rank() > 0)
    agree(call, *lengths, lengths->dims[0], x, x.dims[1], "batch sizes");
  const Dims dims{x.dims[0], x.dims[1], hidden * directions};
  call.out(x.dataType, dims);
  call.outList("State", states);
  // In training the CPU's kernel keeps a dropout mask, and each layer's gates and states.
  const bool trains = !call.flag("is_test");
  const Dim layers = cells / directions;
  const Dim kept = (gates + (mode == "LSTM" ? 2 : 0) + (mode == "GRU" ? 1 : 0) + 1) * layers - 1;
  call.out({"DropoutState", "dropout_state_out"},
           call.tensor(DataType::UInt8, trains ? dims : Dims{0}));
  // In inference it writes nothing there, so a stored variable keeps its value.
  if (const VarId reserve = call.op.firstOutput("Reserve");
      !trains && call.program[reserve].persistable)
    return call.out("Reserve", call.read(reserve));
  call.out("Reserve", call.tensor(x.dataType, trains ? Dims{kept, product(dims)} : Dims{0}));
}

/// `gru` and `lstm`, whose input is already projected to the gates.
void recurrentOverLod(Call& call) {
  const Tensor x = ranked(call, "Input", 2);
  const Tensor weight = ranked(call, "Weight", 2);
  requireSameType(call, x, weight);
  agree(call, x, x.dims[1], weight, weight.dims[1], "sizes of the gates");
  const Tensor hidden = call.tensor(x.dataType, {x.dims[0], weight.dims[0]});
  for (const Key slot : {"Hidden", "Cell", "BatchHidden", "BatchResetHiddenPrev", "BatchCellPreAct",
                         "ResetHiddenPrev"}) {
    call.out(slot, hidden);
  }
  for (const Key slot : {"BatchGate", "Gate"}) call.out(slot, Call::like(x));
}

void decodeCrf(Call& call) {
  const Tensor emission = call.in("Emission");
  requireRank(call, emission, call.has("Length") ? 3 : 2);
  const Tensor transition = ranked(call, "Transition", 2);
  agree(call, emission, emission.dims.back(), transition, transition.dims[1], "numbers of tags");
  const Dims dims{emission.dims[0], call.has("Length") ? emission.dims[1] : 1};
  call.out({"ViterbiPath", "viterbi_path"}, call.tensor(DataType::Int64, dims));
}

void decodeViterbi(Call& call) {
  const Tensor x = ranked(call, {"Input", "potentials"}, 3);
  call.out("Scores", call.tensor(x.dataType, {x.dims[0]}));
  call.out("Path", call.tensor(DataType::Int64, {x.dims[0], call.dataDependent(x.dims[1])}));
}

/// As many rows as the LoD says.
void regroupRows(Call& call) {
  const Tensor x = call.in("X");
  requireRank(call, x, 1, kMaxRank);
  const bool shortens = call.name == "sequence_slice" || call.name == "sequence_erase";
  const Dims dims =
      spliced(x.dims, 0, {shortens ? call.dataDependent(x.dims[0]) : call.dataDependent()});
  call.out(x.dataType, dims);
  const bool indexed = call.op.text("pooltype") == "MAX" && !call.op.flag("is_test");
  call.out({"MaxIndex", "max_index"}, call.tensor(DataType::Int32, indexed ? dims : Dims{0}));
}

void convolveSequence(Call& call) {
  const Tensor x = ranked(call, "X", 2);
  call.out(x.dataType, {x.dims[0], ranked(call, "Filter", 2).dims[1]});
}

void maskSequence(Call& call) {
  const Dim length = call.number({{"maxlen", "max_len"}, "MaxLenTensor"}, -1);
  Dims dims = call.in("X").dims;
  const std::int64_t longest = call.mostElement("X");
  const Dim found = longest < 0 ? call.dataDependent() : call.dataDependent(longest);
  dims.add(length.below(0) ? found : length);
  call.out(call.dataType("out_dtype", DataType::Int64), dims);
}

void padSequence(Call& call) {
  const Tensor x = call.in("X");
  requireRank(call, x, 1, kMaxRank);
  const Dim count = call.dataDependent();
  const Dim length = call.integer("padded_length", -1);
  call.out(x.dataType,
           spliced(x.dims, 0, {count, length.below(0) ? call.dataDependent(x.dims[0]) : length}));
  call.out("Length", call.tensor(DataType::Int64, {count}));
}

void unpadSequence(Call& call) {
  const Tensor x = call.in("X");
  requireRank(call, x, 2, kMaxRank);
  Dims dims = spliced(x.dims.subspan(1), 0, {call.dataDependent(x.dims[0] * x.dims[1])});
  if (dims.size() == 1) dims.add(1);
  call.out(x.dataType, dims);
}

void filterByTag(Call& call) {
  const Tensor rows = ranked(call, "Ins", 2);
  const Dim groups = call.dataDependent();
  call.out(rows.dataType, {call.dataDependent(larger(rows.dims[0], 1)), rows.dims[1]});
  call.out("LossWeight", call.tensor(rows.dataType, {groups, 1}));
  call.out("IndexMap", call.tensor(DataType::Int64, {groups, 3}));
}

void clickCounts(Call& call) {
  const Tensor x = ranked(call, "X", 2);
  call.out(x.dataType, {x.dims[0], x.dims[1] - (call.flag("use_cvm", true) ? 0 : 2)});
}

}  // namespace

Families sequenceOps() {
  static constexpr auto kOps = std::to_array<OpFamily>({
      {"rnn", recurrentLayer, Takes::Floats},
      {"gru lstm gru_unit", recurrentOverLod, Takes::Floats},
      {"crf_decoding", decodeCrf, Takes::Floats},
      {"viterbi_decode", decodeViterbi, Takes::Floats},
      {"sequence_pool sequence_expand sequence_expand_as sequence_slice sequence_erase",
       regroupRows},
      {"sequence_conv", convolveSequence, Takes::Floats},
      {"sequence_mask", maskSequence},
      {"sequence_pad", padSequence},
      {"sequence_unpad", unpadSequence},
      {"filter_by_instag", filterByTag},
      {"cvm", clickCounts, Takes::Floats},
  });
  return Families::of<kOps>();
}

}  // namespace proglint::shapes
