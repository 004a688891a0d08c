#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

#include "load/weights/reader.h"

namespace proglint {

/// The real type that a floating-point or complex type is made of; Unknown for any other.
DataType floatPartOf(DataType type);

/// The number at `index` in raw data of a real floating-point type.
double floatAt(DataType type, std::string_view data, std::size_t index);

/// The values of a record that are not finite. A complex element counts as two.
struct NonFiniteCount {
  std::int64_t values = 0;
  std::int64_t nans = 0;
  std::int64_t positiveInfinities = 0;
  std::int64_t negativeInfinities = 0;
  /// Some finite value is not zero.
  bool hasOrdinaryValue = false;
};

/// Reads the data of a whole record once, or not at all if it holds no floats.
NonFiniteCount countNonFinite(WeightsReader& reader, const WeightsRecord& record);

/// The least finite value of a whole record of real floats, or 0 if none is below that.
double leastValue(WeightsReader& reader, const WeightsRecord& record);

struct ValueDifference {
  /// A complex element counts as two values, and a vocabulary's bytes as one each.
  std::int64_t values = 0;
  /// Those whose bits differ.
  std::int64_t changed = 0;
  /// Of floats; infinite where a number became NaN, or the reverse.
  std::optional<double> largest;
};

/// Compares the data of two whole records of one type and shape.
ValueDifference compareValues(WeightsReader& oldReader, const WeightsRecord& before,
                              WeightsReader& newReader, const WeightsRecord& after);

}  // namespace proglint
