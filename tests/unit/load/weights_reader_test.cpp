#include "load/weights/reader.h"

#include <cmath>
#include <limits>
#include <random>

#include "load/weights/values.h"
#include "support/files.h"
#include "testing/catch.h"
#include "testing/paths.h"
#include "testing/weights_files.h"

namespace proglint::testing {
namespace {

using RecordState = WeightsRecord::State;

WeightsRecord firstRecordOf(const std::string& bytes, VarKind kind = VarKind::DenseTensor) {
  TempFolder folder;
  return WeightsReader(toPath(folder.write("w", bytes))).recordAt(0, kind);
}

NonFiniteCount nonFiniteIn(const std::string& bytes) {
  TempFolder folder;
  WeightsReader reader(toPath(folder.write("w", bytes)));
  return countNonFinite(reader, reader.recordAt(0));
}

TEST_CASE("a record's header gives its type and byte range", "[weights]") {
  const std::string bytes = floatRecord({300, 1}, std::vector<float>(300));
  const WeightsRecord record = firstRecordOf(bytes);
  CHECK(record.state == RecordState::Whole);
  CHECK(formatType(record.type()) == "float32[300, 1]");
  CHECK(record.dataBegin == 27);
  CHECK(record.end == 1227);
  CHECK(recordBytes(record.type()) == 1227);
}

TEST_CASE("LoD, row indices and vocabularies are stepped over", "[weights]") {
  const std::string version(4, '\0');
  const std::string tensor = storedTensor(Stored::Int8, {2}, "ab");
  const auto [kind, bytes] = GENERATE_COPY(table<VarKind, std::string>({
      {VarKind::DenseTensor, version + rawBytes<std::int64_t>({1, 16, 0, 2}) + tensor},
      {VarKind::SelectedRows, version + rawBytes<std::int64_t>({2, 7, 9, 100}) + tensor},
      {VarKind::Vocab, rawBytes<std::int64_t>({1, 3}) + "the" + version},
  }));
  const WeightsRecord record = firstRecordOf(bytes + "next", kind);
  CHECK(record.state == RecordState::Whole);
  CHECK(record.end == std::ssize(bytes));
}

TEST_CASE("every cut of a record is seen as one", "[weights]") {
  const std::string bytes = floatRecord({2}, {1, 2});
  for (std::size_t size = 0; size < bytes.size(); ++size) {
    CHECK(firstRecordOf(bytes.substr(0, size)).state ==
          (size < 24 ? RecordState::CutInHeader : RecordState::CutInData));
  }
}

TEST_CASE("impossible numbers in a header make it malformed", "[weights]") {
  constexpr std::int64_t kHuge = std::int64_t{1} << 62U;
  const std::string zeros(16, '\0');
  for (const std::string& bytes :
       {floatRecord({kHuge, kHuge}, {}), floatRecord({kHuge}, {}), floatRecord({-1}, {}),
        denseRecord(static_cast<Stored>(99), {1}, "x"), zeros + "\xFF\xFF\xFF\xFF",
        zeros + rawBytes<std::int32_t>({1}) + "\x08", "\x01" + zeros,
        zeros.substr(12) + rawBytes<std::int64_t>({kHuge}),
        zeros.substr(12) + rawBytes<std::int64_t>({1, -8})}) {
    CHECK(firstRecordOf(bytes).state == RecordState::Malformed);
  }
}

TEST_CASE("narrow floats decode to their values", "[weights]") {
  const auto half = [](DataType type, std::uint16_t bits) {
    return floatAt(type, rawBytes<std::uint16_t>({bits}), 0);
  };
  CHECK(half(DataType::Float16, 0x7BFF) == 65504);
  CHECK(half(DataType::Float16, 0xC000) == -2);
  CHECK(half(DataType::Float16, 0x0001) == std::ldexp(1, -24));
  CHECK(half(DataType::Float16, 0xFC00) == -std::numeric_limits<double>::infinity());
  CHECK(half(DataType::BFloat16, 0x3FC0) == 1.5);
  CHECK(std::isnan(half(DataType::BFloat16, 0x7F81)));
  CHECK(floatAt(DataType::Float8E4M3, "\x7E", 0) == 448);
  CHECK(std::isnan(floatAt(DataType::Float8E4M3, "\xFF", 0)));
  CHECK(floatAt(DataType::Float8E5M2, "\x7B", 0) == 57344);
}

TEST_CASE("the scan counts what a look at each value does, in every float type", "[weights]") {
  const auto [stored, type] = GENERATE(table<Stored, DataType>({
      {Stored::Float8E4M3, DataType::Float8E4M3},
      {Stored::Float8E5M2, DataType::Float8E5M2},
      {Stored::Float16, DataType::Float16},
      {Stored::BFloat16, DataType::BFloat16},
      {Stored::Float32, DataType::Float32},
      {Stored::Float64, DataType::Float64},
      {Stored::Complex64, DataType::Complex64},
  }));
  // These bytes combine to the patterns on both sides of every boundary.
  const std::string_view edges("\x00\x00\x00\x00\x01\x7B\x7C\x7F\x7F\x80\xF0\xFC\xFF", 13);
  std::mt19937 random(1);  // NOLINT(cert-msc32-c,cert-msc51-cpp)
  std::string data(WeightsReader::kPieceBytes + 1032, '\0');
  for (char& byte : data) byte = edges[random() % edges.size()];
  NonFiniteCount expected{.values = std::ssize(data) / elementBytes(floatPartOf(type))};
  for (std::int64_t index = 0; index < expected.values; ++index) {
    const double value = floatAt(floatPartOf(type), data, index);
    if (std::isnan(value)) ++expected.nans;
    if (std::isinf(value))
      ++(value > 0 ? expected.positiveInfinities : expected.negativeInfinities);
  }
  const auto found =
      nonFiniteIn(denseRecord(stored, {std::ssize(data) / elementBytes(type)}, data));
  CHECK(expected.nans > 0);
  CHECK(found.values == expected.values);
  CHECK(found.nans == expected.nans);
  CHECK(found.positiveInfinities == expected.positiveInfinities);
  CHECK(found.negativeInfinities == expected.negativeInfinities);
}

TEST_CASE("integers are not scanned, and a block of only NaN does not overflow", "[weights]") {
  const std::string ones(4096, '\xFF');
  CHECK(nonFiniteIn(denseRecord(Stored::Int64, {512}, ones)).nans == 0);
  CHECK(nonFiniteIn(denseRecord(Stored::Float8E4M3, {4096}, ones)).nans == 4096);
}

}  // namespace
}  // namespace proglint::testing
