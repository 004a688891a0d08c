#pragma once

#include <cstdint>
#include <filesystem>
#include <fstream>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "ir/type.h"

namespace proglint {

class Archive;

/// One stored variable. Offsets count from the start of its file.
struct WeightsRecord {
  enum class State : std::uint8_t {
    Whole,
    CutInData,    ///< The description is there, and `end` lies past the end of the file.
    CutInHeader,  ///< Only `begin` is known.
    Malformed,    ///< The bytes at `begin` are no record.
  };

  State state = State::Whole;
  std::int64_t begin = 0;
  std::int64_t dataBegin = 0;
  std::int64_t end = 0;
  /// Unknown for a vocabulary.
  DataType dataType = DataType::Unknown;
  std::vector<std::int64_t> dims;

  [[nodiscard]] bool isDescribed() const { return state <= State::CutInData; }
  /// A view, valid while this record is.
  [[nodiscard]] Type type() const {
    return {.kind = VarKind::DenseTensor, .dataType = dataType, .hasShape = true, .dims = dims};
  }
};

/// The length of the record that Paddle writes for a dense tensor with no LoD; nothing unless the
/// type is fully known.
std::optional<std::int64_t> recordBytes(const Type& type);

/// Reads a weights file of any size in a fixed amount of memory. All members throw UsageError if
/// the system cannot read it.
class WeightsReader {
 public:
  /// It reads from `archive` if that has the file, and then must not outlive it.
  explicit WeightsReader(const std::filesystem::path& path, const Archive* archive = nullptr);

  [[nodiscard]] std::int64_t size() const { return size_; }

  /// Decodes the header at `offset` and leaves the data unread. The file does not say which kind
  /// of variable it holds there, so the caller must.
  WeightsRecord recordAt(std::int64_t offset, VarKind kind = VarKind::DenseTensor);

  /// The first bytes of [begin, end): all of them, or else kPieceBytes, which is a whole number of
  /// elements of any type. Fewer only where the file ends. Valid until the next call.
  std::string_view piece(std::int64_t begin, std::int64_t end);

  static constexpr std::int64_t kPieceBytes = std::int64_t{1} << 17U;

 private:
  std::filesystem::path path_;
  std::ifstream file_;
  const std::string* member_ = nullptr;
  std::int64_t size_ = 0;
  /// The bytes read last, from `bufferBegin_` on.
  std::string buffer_;
  std::int64_t bufferBegin_ = 0;
};

}  // namespace proglint
