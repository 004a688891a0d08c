#include "load/weights/reader.h"

#include <fmt/format.h>

#include <algorithm>
#include <cerrno>
#include <system_error>

#include "load/archive/archive.h"
#include "load/desc/variable.h"
#include "load/desc/wire.h"
#include "support/checked.h"
#include "support/files.h"
#include "support/usage_error.h"

namespace proglint {
namespace {

using RecordState = WeightsRecord::State;

/// Thrown to leave a header that cannot be decoded.
struct BadRecordHeader : std::exception {
  explicit BadRecordHeader(RecordState why) : state(why) {}
  RecordState state;
};

/// Steps through the header of one record.
class RecordCursor {
 public:
  RecordCursor(WeightsReader& reader, std::int64_t offset) : reader_(reader), offset_(offset) {}

  [[nodiscard]] std::int64_t offset() const { return offset_; }

  std::string_view bytes(std::int64_t count) {
    skip(count);
    return reader_.piece(offset_ - count, offset_);
  }

  void skip(std::int64_t count) {
    if (count > reader_.size() - offset_) throw BadRecordHeader(RecordState::CutInHeader);
    offset_ += count;
  }

  /// A little-endian number of `width` bytes, which no sound file has above `most`.
  std::int64_t number(std::int64_t width, std::uint64_t most) {
    const std::string_view stored = bytes(width);
    std::uint64_t value = 0;
    for (std::size_t at = stored.size(); at > 0; --at) {
      value = value << 8U | static_cast<unsigned char>(stored[at - 1]);
    }
    if (value > most) throw BadRecordHeader(RecordState::Malformed);
    return static_cast<std::int64_t>(value);
  }

  void version() { number(4, 0); }
  std::int64_t length() { return number(8, std::uint64_t{1} << 40U); }

 private:
  WeightsReader& reader_;
  std::int64_t offset_;
};

void skipLevelsOfDetail(RecordCursor& cursor) {
  constexpr std::uint64_t kMostLevels = 64;
  cursor.version();
  for (std::int64_t levels = cursor.number(8, kMostLevels); levels > 0; --levels) {
    cursor.skip(cursor.length());
  }
}

void skipRowIndices(RecordCursor& cursor) {
  cursor.version();
  cursor.skip(cursor.length() * 8);
  cursor.skip(8);  // The height.
}

/// A count, then for each word its length, its bytes and a 32-bit id.
void skipVocabulary(RecordCursor& cursor) {
  for (std::int64_t words = cursor.length(); words > 0; --words) cursor.skip(cursor.length() + 4);
}

void readStoredTensor(RecordCursor& cursor, WeightsRecord& record) {
  constexpr std::uint64_t kLongestDescription = 1024;
  cursor.version();
  TensorDescription description;
  description.decode(cursor.bytes(cursor.number(4, kLongestDescription)));
  record.dataType = dataTypeFromCode(description.typeCode);
  record.dims = std::move(description.dims);
  record.dataBegin = cursor.offset();
  const auto bytes = byteSize(record.type());
  const auto end = bytes ? checkedAdd(record.dataBegin, *bytes) : std::nullopt;
  if (!end) throw BadRecordHeader(RecordState::Malformed);
  record.end = *end;
}

UsageError unreadableWeights(const std::filesystem::path& path, std::string_view cause) {
  return UsageError{fmt::format("cannot read {}: {}", fromPath(path), cause)};
}

}  // namespace

std::optional<std::int64_t> recordBytes(const Type& type) {
  using google::protobuf::io::CodedOutputStream;
  const auto data = byteSize(type);
  if (type.kind != VarKind::DenseTensor || !data) return std::nullopt;
  // Two versions, the count of levels, the description's length, and its element type field.
  std::size_t header = 4 + 8 + 4 + 4 + 2;
  for (const std::int64_t dim : type.dims) {
    header += 1 + CodedOutputStream::VarintSize64(static_cast<std::uint64_t>(dim));
  }
  return checkedAdd(*data, static_cast<std::int64_t>(header));
}

WeightsReader::WeightsReader(const std::filesystem::path& path, const Archive* archive)
    : path_(path), member_(archive != nullptr ? archive->find(path) : nullptr) {
  if (member_ != nullptr) {
    size_ = std::ssize(*member_);
    return;
  }
  std::error_code failure;
  size_ = static_cast<std::int64_t>(std::filesystem::file_size(path, failure));
  if (failure == std::errc::not_supported) {
    throw unreadableWeights(path, "weights must be in a file, not a pipe or a device");
  }
  if (failure) throw unreadableWeights(path, failure.message());
  file_.rdbuf()->pubsetbuf(nullptr, 0);
  file_.open(path, std::ios::binary);
  if (!file_) throw unreadableWeights(path, std::generic_category().message(errno));
}

WeightsRecord WeightsReader::recordAt(std::int64_t offset, VarKind kind) {
  WeightsRecord record{.begin = offset};
  RecordCursor cursor(*this, offset);
  try {
    if (kind == VarKind::Vocab) {
      skipVocabulary(cursor);
      record.dataBegin = offset;
      record.end = cursor.offset();
    } else {
      kind == VarKind::SelectedRows ? skipRowIndices(cursor) : skipLevelsOfDetail(cursor);
      readStoredTensor(cursor, record);
    }
    if (record.end > size_) record.state = RecordState::CutInData;
  } catch (const BadRecordHeader& bad) {
    record.state = bad.state;
  } catch (const WireError&) {
    record.state = RecordState::Malformed;
  }
  return record;
}

std::string_view WeightsReader::piece(std::int64_t begin, std::int64_t end) {
  // Reading a little ahead serves a header, or several small records, with one system call.
  constexpr std::int64_t kLeastRead = 4096;
  const std::int64_t count = std::min(std::min(end, size_) - begin, kPieceBytes);
  if (count <= 0) return {};
  if (member_ != nullptr) {
    return std::string_view(*member_).substr(static_cast<std::size_t>(begin),
                                             static_cast<std::size_t>(count));
  }
  if (begin < bufferBegin_ || begin + count > bufferBegin_ + std::ssize(buffer_)) {
    buffer_.resize(static_cast<std::size_t>(std::min(std::max(count, kLeastRead), size_ - begin)));
    bufferBegin_ = begin;
    if (!file_.seekg(begin).read(buffer_.data(), std::ssize(buffer_))) {
      throw unreadableWeights(path_, file_.eof() ? "it shrank while it was being read"
                                                 : std::generic_category().message(errno));
    }
  }
  return std::string_view(buffer_).substr(static_cast<std::size_t>(begin - bufferBegin_),
                                          static_cast<std::size_t>(count));
}

}  // namespace proglint
