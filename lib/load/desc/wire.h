#pragma once

#include <google/protobuf/io/coded_stream.h>

#include <bit>
#include <cstdint>
#include <exception>
#include <string_view>

namespace proglint {

/// Bytes that are no protobuf message.
struct WireError : std::exception {
  WireError(const char* where, bool pastEnd) : position(where), runsPastEnd(pastEnd) {}

  /// The start of the field that could not be read.
  const char* position;
  /// Its length is more than what is left of the message around it.
  bool runsPastEnd;
};

/// The tags of a field by wire type. A known field with another wire type is an unknown field.
constexpr std::uint32_t varintTag(std::uint32_t field) { return field << 3U; }
constexpr std::uint32_t fixed64Tag(std::uint32_t field) { return field << 3U | 1U; }
constexpr std::uint32_t bytesTag(std::uint32_t field) { return field << 3U | 2U; }
constexpr std::uint32_t fixed32Tag(std::uint32_t field) { return field << 3U | 5U; }

/// Steps through the fields of one message with protobuf's stream, copying nothing. After each
/// next(), call exactly one of the readers or skip(). All throw WireError.
class WireReader {
 public:
  explicit WireReader(std::string_view message)
      : message_(message),
        stream_(reinterpret_cast<const std::uint8_t*>(message.data()),
                static_cast<int>(message.size())) {}

  [[nodiscard]] bool atEnd() const { return position() == message_.size(); }

  /// The next field's tag, or 0 at the end.
  std::uint32_t next() {
    if (atEnd()) return 0;
    fieldStart_ = position();
    tag_ = stream_.ReadTagNoLastTag();
    if (tag_ < varintTag(1)) fail();
    return tag_;
  }

  std::int64_t int64() {
    std::uint64_t value = 0;
    if (!stream_.ReadVarint64(&value)) fail(atEnd());
    return static_cast<std::int64_t>(value);
  }

  std::int64_t int32() { return static_cast<std::int32_t>(int64()); }
  bool boolean() { return int64() != 0; }

  double float32() {
    std::uint32_t bits = 0;
    if (!stream_.ReadLittleEndian32(&bits)) fail(true);
    return std::bit_cast<float>(bits);
  }

  double float64() {
    std::uint64_t bits = 0;
    if (!stream_.ReadLittleEndian64(&bits)) fail(true);
    return std::bit_cast<double>(bits);
  }

  std::string_view bytes() {
    const auto size = static_cast<std::uint64_t>(int64());
    const std::size_t start = position();
    if (size > message_.size() - start || !stream_.Skip(static_cast<int>(size))) fail(true);
    return {message_.data() + start, static_cast<std::size_t>(size)};
  }

  void skip();

  /// Reads a repeated number's field, packed or not, calling `readOne` with a reader for each.
  template <class ReadOne>
  void repeated(ReadOne readOne) {
    if (tag_ != bytesTag(tag_ >> 3U)) {
      readOne(*this);
      return;
    }
    for (WireReader packed(bytes()); !packed.atEnd();) readOne(packed);
  }

 private:
  [[nodiscard]] std::size_t position() const {
    return static_cast<std::size_t>(stream_.CurrentPosition());
  }

  [[noreturn]] void fail(bool pastEnd = false) const;

  std::string_view message_;
  google::protobuf::io::CodedInputStream stream_;
  std::size_t fieldStart_ = 0;
  std::uint32_t tag_ = 0;
};

}  // namespace proglint
