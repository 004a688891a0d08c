#include "load/byte_census.h"

#include <algorithm>

#include "load/desc/attribute.h"
#include "load/desc/wire.h"
#include "support/contains.h"

namespace proglint {
namespace {

/// Calls `visit` with the number and content of each length-delimited field, and with its whole
/// size, which includes its tag and length.
template <class Visit>
void forEachSizedField(std::string_view message, Visit visit) {
  using google::protobuf::io::CodedOutputStream;
  WireReader reader(message);
  while (const std::uint32_t tag = reader.next()) {
    if (tag != bytesTag(tag >> 3U)) {
      reader.skip();
      continue;
    }
    const std::string_view content = reader.bytes();
    const std::size_t framing =
        CodedOutputStream::VarintSize32(tag) + CodedOutputStream::VarintSize64(content.size());
    visit(tag >> 3U, content, static_cast<std::int64_t>(framing + content.size()));
  }
}

bool isEncodedCallStack(std::string_view attribute) {
  WireReader reader(attribute);
  while (const std::uint32_t tag = reader.next()) {
    if (tag == bytesTag(1)) return reader.bytes() == kCallStackAttribute;
    reader.skip();
  }
  return false;
}

void countOpBytes(std::string_view op, ByteCensus& census) {
  forEachSizedField(op, [&](std::uint32_t field, std::string_view content, std::int64_t size) {
    if (field == 1 || field == 2) census.slots += size;
    if (field == 4) (isEncodedCallStack(content) ? census.callStacks : census.attributes) += size;
  });
}

void countBlockBytes(std::string_view block, ByteCensus& census) {
  forEachSizedField(block, [&](std::uint32_t field, std::string_view content, std::int64_t size) {
    if (field == 3) census.declarations += size;
    if (field == 4) countOpBytes(content, census);
  });
}

/// The length of the JSON token at the start of `text`, taking all but strings byte by byte.
std::size_t jsonTokenLength(std::string_view text) {
  if (text.front() != '"') return 1;
  std::size_t end = 1;
  while (end < text.size() && text[end] != '"') end += text[end] == '\\' ? 2 : 1;
  return std::min(end + 1, text.size());
}

std::int64_t* partOfPirKey(std::string_view quoted, ByteCensus& census) {
  if (isOneOf(quoted, {R"("A")", R"("OA")", R"("DA")", R"("QA")"})) return &census.attributes;
  if (quoted == R"("I")") return &census.slots;
  return isOneOf(quoted, {R"("O")", R"("args")"}) ? &census.declarations : &census.other;
}

}  // namespace

ByteCensus censusOfProgramDesc(std::string_view encoded) {
  ByteCensus census;
  forEachSizedField(encoded, [&](std::uint32_t field, std::string_view content, std::int64_t size) {
    if (field == 1) countBlockBytes(content, census);
    if (field == 5) census.opVersions += size;
  });
  census.other = std::ssize(encoded) - census.callStacks - census.attributes - census.slots -
                 census.declarations - census.opVersions;
  return census;
}

ByteCensus censusOfPir(std::string_view text) {
  ByteCensus census;
  // The members that count apart never nest, so one of them lasts until its brackets close.
  std::int64_t* part = &census.other;
  std::int64_t depth = 0;
  while (!text.empty()) {
    const std::string_view token = text.substr(0, jsonTokenLength(text));
    const char first = token.front();
    text.remove_prefix(token.size());
    if (first == ' ' || first == '\n' || first == '\r' || first == '\t') {
      ++census.whitespace;
      continue;
    }
    if (part == &census.other) {
      part = partOfPirKey(token, census);
      depth = 0;
    }
    *part += std::ssize(token);
    if (first == '[' || first == '{') ++depth;
    if (first == ']' || first == '}' ? --depth <= 0 : first == ',' && depth == 0) {
      part = &census.other;
    }
  }
  return census;
}

ByteCensus censusOf(const Program& program) {
  return program.isPir() ? censusOfPir(*program.encoded) : censusOfProgramDesc(*program.encoded);
}

}  // namespace proglint
