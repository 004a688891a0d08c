#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <utility>
#include <vector>

#include "load/file_kind.h"
#include "load/find/weights.h"
#include "load/weights/reader.h"
#include "semantics/parameters.h"

namespace proglint {

/// How what is stored compares with what the program declares.
enum class Fit : std::uint8_t {
  Matches,
  LfsPointer,  ///< Its file is a Git LFS pointer.
  Absent,      ///< It has no file, or the combined file ends or breaks off before it.
  Cut,
  Malformed,
  OtherType,
  OtherShape,
};

struct StoredParameter {
  Parameter parameter;
  Fit fit = Fit::Absent;
  /// Has the byte range [begin, end) to copy, unless the fit is LfsPointer, Absent or Malformed.
  WeightsRecord record;

  /// Its data is all there.
  [[nodiscard]] bool isReadable() const { return fit == Fit::Matches || fit >= Fit::OtherType; }
};

/// `found`, which is for the program at `file`, without a guess that is unsafe: files that are
/// named after variables may be another program's, unless this one is an export.
WeightsLocation ownWeights(Facts& facts, const std::filesystem::path& file,
                           const WeightsLocation& found);

/// A program's weights, compared with it record by record. Only the headers are read. Throws
/// UsageError if a file is there and cannot be read.
class Weights {
 public:
  explicit Weights(Facts& facts);

  /// They were found, and are exactly what the program expects.
  [[nodiscard]] bool matchProgram() const;
  [[nodiscard]] bool found() const { return location.layout >= WeightsLocation::Layout::Combined; }
  [[nodiscard]] bool isCombined() const {
    return location.layout == WeightsLocation::Layout::Combined;
  }
  /// Each parameter has a whole record, and none is left over, so the names can be trusted.
  [[nodiscard]] bool areComplete() const;
  [[nodiscard]] bool hasLfsPointer() const;
  /// The file that holds, or should hold, the record.
  [[nodiscard]] std::filesystem::path fileOf(const StoredParameter& one) const;

  WeightsLocation location;
  /// For a WeightsReader.
  const Archive* archive;
  /// In file order; empty unless found.
  std::vector<StoredParameter> stored;
  /// Of all their files.
  std::int64_t fileBytes = 0;

  // The rest is about a combined file.

  /// What it is instead, if it does not start with a record.
  std::optional<FileKind> otherKind;
  /// The size of the file that a Git LFS pointer stands for.
  std::optional<std::int64_t> pointerSize;
  /// What follows the last parameter's record, and how many whole records that holds.
  std::int64_t extraBytes = 0;
  std::int64_t extraRecords = 0;
};

/// The least and the most bytes that the program's combined file can have, going by the declared
/// types; they differ if some parameter may be stored quantised. Nothing if a size is not fixed.
std::optional<std::pair<std::int64_t, std::int64_t>> expectedWeightsBytes(Facts& facts);

}  // namespace proglint
