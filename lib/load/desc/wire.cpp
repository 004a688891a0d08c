#include "load/desc/wire.h"

#include <google/protobuf/wire_format_lite.h>

namespace proglint {

void WireReader::skip() {
  if (tag_ == bytesTag(tag_ >> 3U)) {
    bytes();
  } else if (!google::protobuf::internal::WireFormatLite::SkipField(&stream_, tag_)) {
    fail();
  }
}

void WireReader::fail(bool pastEnd) const {
  throw WireError(message_.data() + fieldStart_, pastEnd);
}

}  // namespace proglint
