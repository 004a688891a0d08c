#include "load/weights/values.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstring>
#include <functional>
#include <limits>

namespace proglint {
namespace {

static_assert(std::endian::native == std::endian::little, "weights are stored little-endian");

/// A sign bit, an exponent and a fraction.
struct FloatLayout {
  explicit FloatLayout(DataType type)
      : bits(static_cast<unsigned>(elementBytes(type)) * 8), fractionBits(fractionBitsOf(type)) {
    const std::uint64_t topExponent = (sign() - 1) >> fractionBits << fractionBits;
    // E4M3 has no infinity, and only the last pattern is NaN.
    const bool hasInfinity = type != DataType::Float8E4M3;
    largestFinite = hasInfinity ? topExponent - 1 : sign() - 2;
    largestNumber = hasInfinity ? topExponent : largestFinite;
  }

  static unsigned fractionBitsOf(DataType type) {
    switch (type) {
      case DataType::Float8E4M3:
        return 3;
      case DataType::Float8E5M2:
        return 2;
      case DataType::Float16:
        return 10;
      case DataType::BFloat16:
        return 7;
      default:
        return type == DataType::Float32 ? 23 : 52;
    }
  }

  [[nodiscard]] std::uint64_t sign() const { return std::uint64_t{1} << (bits - 1); }

  unsigned bits;
  unsigned fractionBits;
  /// As bit patterns without the sign. Those above `largestNumber` are NaN.
  std::uint64_t largestFinite = 0;
  std::uint64_t largestNumber = 0;
};

/// Tests all the values in a 64-bit word at once, with loops that compilers vectorise. To ask
/// whether a magnitude exceeds a limit, it adds what makes the sum carry into the sign bit.
class NonFiniteCounter {
 public:
  /// Few enough words that a count fits in the narrowest lane.
  static constexpr std::size_t kBlockBytes = 1024;

  explicit NonFiniteCounter(const FloatLayout& layout)
      : bits_(layout.bits),
        laneMask_(layout.sign() - 1 + layout.sign()),
        ones_(~std::uint64_t{0} / laneMask_),
        signs_(ones_ * layout.sign()),
        aboveFinite_(~signs_ - ones_ * layout.largestFinite),
        aboveNumber_(~signs_ - ones_ * layout.largestNumber) {}

  void addBlock(const char* block, NonFiniteCount& count) const {
    const auto special = [this](std::uint64_t word) { return (word & ~signs_) + aboveFinite_; };
    const auto nan = [this](std::uint64_t word) { return (word & ~signs_) + aboveNumber_; };
    count.hasOrdinaryValue = count.hasOrdinaryValue || any(block, [&](std::uint64_t word) {
                               return ((word | signs_) - ones_) & ~special(word);
                             });
    if (!any(block, special)) return;
    const std::int64_t nans = any(block, nan) ? tally(block, nan) : 0;
    const auto infinite = [&](std::uint64_t word) { return special(word) ^ nan(word); };
    const std::int64_t negative =
        tally(block, [&](std::uint64_t word) { return infinite(word) & word; });
    count.nans += nans;
    count.negativeInfinities += negative;
    count.positiveInfinities += tally(block, special) - nans - negative;
  }

 private:
  /// One result a loop, four words a step: the form that GCC vectorises even at -O2.
  template <class Map, class Join>
  static std::uint64_t fold(const char* block, Map map, Join join) {
    constexpr std::size_t kQuarter = kBlockBytes / 4;
    const auto at = [&](std::size_t offset) {
      std::uint64_t word = 0;
      std::memcpy(&word, block + offset, sizeof word);
      return map(word);
    };
    std::uint64_t result = 0;
    for (std::size_t first = 0; first < kQuarter; first += 8) {
      result = join(result, join(join(at(first), at(first + kQuarter)),
                                 join(at(first + 2 * kQuarter), at(first + 3 * kQuarter))));
    }
    return result;
  }

  /// A test leaves its answer for each value in that value's sign bit.
  template <class Test>
  bool any(const char* block, Test test) const {
    return (fold(block, test, std::bit_or()) & signs_) != 0;
  }

  template <class Test>
  std::int64_t tally(const char* block, Test test) const {
    const std::uint64_t lanes = fold(
        block, [&](std::uint64_t word) { return (test(word) & signs_) >> (bits_ - 1); },
        std::plus());
    std::uint64_t sum = 0;
    for (unsigned shift = 0; shift < 64; shift += bits_) sum += lanes >> shift & laneMask_;
    return static_cast<std::int64_t>(sum);
  }

  unsigned bits_;
  std::uint64_t laneMask_;
  /// These repeat one pattern in every lane.
  std::uint64_t ones_;
  std::uint64_t signs_;
  std::uint64_t aboveFinite_;
  std::uint64_t aboveNumber_;
};

/// `type` is Unknown unless the values are floats.
template <class Bits>
void addChangedValues(DataType type, std::string_view before, std::string_view after,
                      ValueDifference& difference) {
  double largest = difference.largest.value_or(0);
  for (std::size_t index = 0; index < before.size() / sizeof(Bits); ++index) {
    const std::size_t at = index * sizeof(Bits);
    if (std::memcmp(&before[at], &after[at], sizeof(Bits)) == 0) continue;
    ++difference.changed;
    if (type == DataType::Unknown) continue;
    const double step = std::abs(floatAt(type, before, index) - floatAt(type, after, index));
    largest = std::isnan(step) ? std::numeric_limits<double>::infinity() : std::max(largest, step);
  }
  if (type != DataType::Unknown) difference.largest = largest;
}

}  // namespace

DataType floatPartOf(DataType type) {
  if (type == DataType::Complex64) return DataType::Float32;
  if (type == DataType::Complex128) return DataType::Float64;
  return isFloatingPoint(type) ? type : DataType::Unknown;
}

double floatAt(DataType type, std::string_view data, std::size_t index) {
  using Limits = std::numeric_limits<double>;
  if (type == DataType::Float32) {
    float value = 0;
    std::memcpy(&value, &data[index * sizeof value], sizeof value);
    return value;
  }
  const auto width = static_cast<std::size_t>(elementBytes(type));
  std::uint64_t pattern = 0;
  std::memcpy(&pattern, &data[index * width], width);
  if (type == DataType::Float64) return std::bit_cast<double>(pattern);
  const FloatLayout layout(type);
  const std::uint64_t magnitude = pattern & ~layout.sign();
  const double sign = magnitude == pattern ? 1 : -1;
  if (magnitude > layout.largestNumber) return Limits::quiet_NaN();
  if (magnitude > layout.largestFinite) return sign * Limits::infinity();
  const auto bias = static_cast<int>(layout.sign() >> (layout.fractionBits + 1)) - 1;
  // Subnormal numbers have the scale of the first exponent and no leading one.
  const std::uint64_t exponent = std::max<std::uint64_t>(magnitude >> layout.fractionBits, 1);
  const auto significand = static_cast<double>(magnitude - ((exponent - 1) << layout.fractionBits));
  // Not ldexp, which would be the only reason to load the maths library at start-up.
  constexpr std::uint64_t kDoubleBias = 1023;
  const auto scale =
      std::bit_cast<double>((kDoubleBias + exponent - bias - layout.fractionBits) << 52U);
  return sign * significand * scale;
}

NonFiniteCount countNonFinite(WeightsReader& reader, const WeightsRecord& record) {
  constexpr std::size_t kBlockBytes = NonFiniteCounter::kBlockBytes;
  const DataType type = floatPartOf(record.dataType);
  if (type == DataType::Unknown) return {};
  const NonFiniteCounter counter{FloatLayout(type)};
  NonFiniteCount count{.values = (record.end - record.dataBegin) / elementBytes(type)};
  for (std::int64_t at = record.dataBegin; at < record.end; at += WeightsReader::kPieceBytes) {
    std::string_view data = reader.piece(at, record.end);
    for (; data.size() >= kBlockBytes; data.remove_prefix(kBlockBytes)) {
      counter.addBlock(&data.front(), count);
    }
    if (data.empty()) continue;
    std::array<char, kBlockBytes> padded{};
    std::ranges::copy(data, padded.begin());
    counter.addBlock(padded.data(), count);
  }
  return count;
}

double leastValue(WeightsReader& reader, const WeightsRecord& record) {
  double least = 0;
  if (!isFloatingPoint(record.dataType)) return least;
  const auto width = static_cast<std::size_t>(elementBytes(record.dataType));
  for (std::int64_t at = record.dataBegin; at < record.end; at += WeightsReader::kPieceBytes) {
    const std::string_view data = reader.piece(at, record.end);
    for (std::size_t index = 0; index < data.size() / width; ++index) {
      const double value = floatAt(record.dataType, data, index);
      if (std::isfinite(value)) least = std::min(least, value);
    }
  }
  return least;
}

ValueDifference compareValues(WeightsReader& oldReader, const WeightsRecord& before,
                              WeightsReader& newReader, const WeightsRecord& after) {
  const DataType real = floatPartOf(before.dataType);
  const std::int64_t width =
      std::max<std::int64_t>(elementBytes(real == DataType::Unknown ? before.dataType : real), 1);
  const std::int64_t oldBytes = before.end - before.dataBegin;
  const std::int64_t newBytes = after.end - after.dataBegin;
  const std::int64_t bytes = std::min(oldBytes, newBytes);
  ValueDifference difference{.values = std::max(oldBytes, newBytes) / width};
  difference.changed = difference.values - bytes / width;
  for (std::int64_t at = 0; at < bytes; at += WeightsReader::kPieceBytes) {
    const std::string_view was = oldReader.piece(before.dataBegin + at, before.dataBegin + bytes);
    const std::string_view is = newReader.piece(after.dataBegin + at, after.dataBegin + bytes);
    if (was == is) continue;
    if (width == 1) addChangedValues<std::uint8_t>(real, was, is, difference);
    if (width == 2) addChangedValues<std::uint16_t>(real, was, is, difference);
    if (width == 4) addChangedValues<std::uint32_t>(real, was, is, difference);
    if (width == 8) addChangedValues<std::uint64_t>(real, was, is, difference);
  }
  return difference;
}

}  // namespace proglint
