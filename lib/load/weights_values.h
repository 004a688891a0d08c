#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "load/weights_reader.h"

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

}  // namespace proglint
