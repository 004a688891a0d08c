#include "analysis/weights/weights.h"

#include <algorithm>
#include <charconv>
#include <system_error>

#include "ops/traits.h"
#include "semantics/def_use.h"
#include "semantics/format_rules.h"
#include "semantics/roles.h"
#include "support/checked.h"
#include "support/contains.h"
#include "support/files.h"

namespace proglint {
namespace {

/// Quantised exports declare a weight as a float and store it as integers.
bool isReadAsQuantized(Facts& facts, VarId var) {
  return std::ranges::any_of(facts.get<DefUse>().readers(var), [&](const Use& use) {
    const Op& op = facts.program[use.op];
    return op.is(Trait::Dequantizes) && isOneOf(op.inputs[use.slot].name, {"X", "x"});
  });
}

bool shapeFits(const Type& declared, std::span<const std::int64_t> stored) {
  // Selected rows store only the rows that they have.
  if (!declared.hasShape || declared.kind != VarKind::DenseTensor) return true;
  return std::ranges::equal(declared.dims, stored, [](std::int64_t wanted, std::int64_t found) {
    return wanted < 0 || wanted == found;
  });
}

Fit fitOf(Facts& facts, VarId var, const WeightsRecord& record) {
  using State = WeightsRecord::State;
  if (record.state == State::Malformed) return Fit::Malformed;
  if (record.state != State::Whole) return Fit::Cut;
  const Type& declared = facts.program[var].type;
  if (declared.kind == VarKind::Vocab) return Fit::Matches;
  // Paddle allocates a PIR parameter as declared before it loads it, so no size may be dynamic.
  if (!shapeFits(declared, record.dims) ||
      (formatRules(facts.program).trustsDeclaredTypes && !elementCount(declared.dims)))
    return Fit::OtherShape;
  const bool sameType = declared.dataType == DataType::Unknown ||
                        declared.dataType == record.dataType ||
                        (elementBytes(record.dataType) == 1 && isReadAsQuantized(facts, var));
  return sameType ? Fit::Matches : Fit::OtherType;
}

std::string_view headOf(WeightsReader& reader) { return reader.piece(0, kIdentifyingBytes); }

std::optional<std::int64_t> sizeInPointer(std::string_view pointer) {
  constexpr std::string_view kKey = "\nsize ";
  const std::size_t key = pointer.find(kKey);
  if (key == std::string_view::npos) return std::nullopt;
  const std::string_view digits = pointer.substr(key + kKey.size());
  std::int64_t size = 0;
  const auto read = std::from_chars(digits.data(), digits.data() + digits.size(), size);
  return read.ec == std::errc() ? std::optional(size) : std::nullopt;
}

void readCombinedRecords(Facts& facts, WeightsReader& reader, Weights& weights) {
  weights.extraBytes = weights.extraRecords = 0;
  std::int64_t offset = 0;
  for (StoredParameter& one : weights.stored) {
    if (offset == reader.size()) return;
    one.record = reader.recordAt(offset, facts.program[one.parameter.var].type.kind);
    one.fit = fitOf(facts, one.parameter.var, one.record);
    if (!one.isReadable()) return;
    offset = one.record.end;
  }
  weights.extraBytes = reader.size() - offset;
  while (offset < reader.size()) {
    const WeightsRecord extra = reader.recordAt(offset);
    if (extra.state != WeightsRecord::State::Whole) break;
    ++weights.extraRecords;
    offset = extra.end;
  }
}

/// The predictor loads the variables of block 0 alone, so a file made for it is sound too.
void tryTopBlockAlone(Facts& facts, WeightsReader& reader, Weights& weights) {
  Weights narrower = weights;
  const auto inSubBlock = [&](const StoredParameter& one) {
    return facts.program[one.parameter.var].block != facts.program.topBlock().id;
  };
  if (std::erase_if(narrower.stored, inSubBlock) == 0) return;
  for (StoredParameter& one : narrower.stored) one.fit = Fit::Absent;
  readCombinedRecords(facts, reader, narrower);
  if (narrower.matchProgram()) weights = std::move(narrower);
}

void readCombinedFile(Facts& facts, Weights& weights) {
  WeightsReader reader(toPath(weights.location.path), weights.archive);
  weights.fileBytes = reader.size();
  readCombinedRecords(facts, reader, weights);
  if (!weights.matchProgram()) tryTopBlockAlone(facts, reader, weights);
  if (weights.matchProgram() || reader.recordAt(0).state != WeightsRecord::State::Malformed) return;
  if (!weights.stored.empty() && weights.stored.front().isReadable()) return;
  const FileKind kind = identifyFile(headOf(reader));
  if (kind != FileKind::Weights) weights.otherKind = kind;
  if (kind != FileKind::LfsPointer) return;
  weights.pointerSize = sizeInPointer(headOf(reader));
  for (StoredParameter& one : weights.stored) one.fit = Fit::LfsPointer;
}

void readVariableFiles(Facts& facts, Weights& weights) {
  for (StoredParameter& one : weights.stored) {
    const auto file = variableFile(toPath(weights.location.path), one.parameter.name);
    if (!file || !FileTree(weights.archive).isFile(*file)) continue;
    WeightsReader reader(*file, weights.archive);
    weights.fileBytes = saturatingAdd(weights.fileBytes, reader.size());
    one.record = reader.recordAt(0, facts.program[one.parameter.var].type.kind);
    one.fit = fitOf(facts, one.parameter.var, one.record);
    if (one.fit == Fit::Malformed && identifyFile(headOf(reader)) == FileKind::LfsPointer) {
      one.fit = Fit::LfsPointer;
    }
  }
}

}  // namespace

WeightsLocation ownWeights(Facts& facts, const std::filesystem::path& file,
                           const WeightsLocation& found) {
  if (!found.guessed || facts.get<Roles>().isExport()) return found;
  return {WeightsLocation::Layout::Missing, fromPath(combinedWeightsPath(file))};
}

Weights::Weights(Facts& facts)
    : location(ownWeights(facts, toPath(facts.path), facts.weights)), archive(facts.archive) {
  if (!found()) return;
  for (const Parameter& parameter : facts.get<Parameters>().all) stored.push_back({parameter});
  isCombined() ? readCombinedFile(facts, *this) : readVariableFiles(facts, *this);
}

bool Weights::matchProgram() const {
  return found() && extraBytes == 0 && std::ranges::all_of(stored, [](const StoredParameter& one) {
           return one.fit == Fit::Matches;
         });
}

bool Weights::areComplete() const {
  return found() && extraBytes == 0 && std::ranges::all_of(stored, &StoredParameter::isReadable);
}

bool Weights::hasLfsPointer() const {
  return std::ranges::count(stored, Fit::LfsPointer, &StoredParameter::fit) > 0;
}

std::filesystem::path Weights::fileOf(const StoredParameter& one) const {
  const std::filesystem::path place = toPath(location.path);
  return isCombined() ? place : variableFile(place, one.parameter.name).value_or(place);
}

std::optional<std::pair<std::int64_t, std::int64_t>> expectedWeightsBytes(Facts& facts) {
  std::int64_t least = 0;
  std::int64_t most = 0;
  for (const Parameter& parameter : facts.get<Parameters>().all) {
    Type type = facts.program[parameter.var].type;
    const auto declared = recordBytes(type);
    if (!declared) return std::nullopt;
    most = saturatingAdd(most, *declared);
    if (isReadAsQuantized(facts, parameter.var)) type.dataType = DataType::Int8;
    least = saturatingAdd(least, recordBytes(type).value_or(*declared));
  }
  return std::pair(least, most);
}

}  // namespace proglint
