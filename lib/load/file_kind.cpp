#include "load/file_kind.h"

#include <algorithm>
#include <array>
#include <initializer_list>
#include <optional>

#include "support/contains.h"
#include "support/text.h"

namespace proglint {
namespace {

using namespace std::string_view_literals;

constexpr std::string_view kProgramFileHelp =
    "give the program of the export: a .pdmodel, __model__ or .json file";

/// In the order of FileKind.
constexpr auto kFileKinds = std::to_array<FileKindFacts>({
    {"program-desc", "a ProgramDesc", ""},
    {"program-text", "a ProgramDesc in text form", ""},
    {"pir", "a PIR program", ""},
    {"empty", "empty", "the export or the copy stopped before it wrote anything; do it again"},
    {"git-lfs-pointer", "a Git LFS pointer",
     "fetch the real file with `git lfs pull`; in GitHub Actions, check out with `lfs: true`"},
    {"pickle", "a Python pickle",
     "checkpoints (.pdparams, .pdopt) hold no program; export one with paddle.jit.save"},
    {"weights", "a Paddle weights file", kProgramFileHelp},
    {"paddle-lite", "a Paddle Lite model (.nb)",
     "check the program that paddle_lite_opt converted it from"},
    {"onnx", "an ONNX model", "check the Paddle export that it was converted from"},
    {"tensorflow", "a TensorFlow graph", kProgramFileHelp},
    {"html", "a web page or XML",
     "a download probably saved an error or preview page; fetch the raw file again"},
    {"archive", "an archive", "unpack it; only .tar, .tar.gz and .zip files are read as they are"},
    {"json", "JSON of another kind", R"(a PIR program has "base_code" with "magic": "pir")"},
    {"printed-program", "the printout of a program",
     "that form cannot be read back; save it with paddle.jit.save or paddle.static.save"},
    {"utf-16", "UTF-16 text", "save it as UTF-8; `>` in Windows PowerShell writes UTF-16"},
    {"text", "text of another kind", kProgramFileHelp},
    {"binary", "binary data of another kind",
     "if the model is encrypted or compressed, check it before that step"},
});
static_assert(kFileKinds.size() == static_cast<std::size_t>(FileKind::OtherBinary) + 1);

bool startsWithAny(std::string_view bytes, std::initializer_list<std::string_view> prefixes) {
  return std::ranges::any_of(prefixes, [&](auto prefix) { return bytes.starts_with(prefix); });
}

/// What follows the tag and length of a first field of number 1, if the file starts so.
std::optional<std::string_view> insideFirstField(std::string_view head) {
  if (!head.starts_with('\n')) return std::nullopt;
  std::size_t last = 1;
  while (last < head.size() && (static_cast<unsigned char>(head[last]) & 0x80U) != 0) ++last;
  return head.substr(std::min(last + 1, head.size()));
}

/// A file opens with block 0: a tag, a length, index 0, then the tag of the parent's index.
/// Text-mode copies shift those bytes or replace the zero, but leave them near the start.
bool looksLikeProgramDesc(std::string_view head) {
  constexpr std::size_t kLongestMangledOpening = 24;
  const std::string_view opening = withoutByteOrderMark(head).substr(0, kLongestMangledOpening);
  if (!startsWithAny(opening, {"\n", "\r\n", "\r"})) return false;
  if (hasSubstring(opening, "\x08\x00\x10"sv) || hasSubstring(opening, "\x08 \x10")) return true;
  const auto block = insideFirstField(head);
  if (!block) return false;
  const bool otherIndex = block->size() > 3 && (*block)[0] == '\x08' && (*block)[2] == '\x10';
  return (otherIndex && (*block)[3] == '\xFF') ||
         startsWithAny(*block, {"\x10\xFF", "\x08\x00\x1A"sv});
}

/// A record opens with a zero version, a small count of LoD levels and, with none, a zero version.
bool looksLikeWeights(std::string_view head) {
  constexpr std::size_t kDescriptionAt = 20;
  return head.size() > kDescriptionAt && head.substr(0, 16) == std::string(16, '\0') &&
         head[kDescriptionAt] == '\x08';
}

/// Since 2.3: a 16-bit format version and the optimiser's version in 16 bytes. Before: a 64-bit
/// block count, then block 0's index and its parent -1.
bool looksLikeLiteModel(std::string_view head) {
  if (head.size() < 26) return false;
  if (head.substr(1, 15) == "\0\0\0\0\0\0\0\0\0\0\0\xFF\xFF\xFF\xFF"sv) return true;
  const std::string_view version = head.substr(2, head.find('\0', 2) - 2);
  const auto isVersionChar = [](char c) { return c > ' ' && c <= '~'; };
  return static_cast<unsigned char>(head[0]) <= 3 && head[1] == '\0' && version.size() >= 3 &&
         version.size() <= 16 && std::ranges::all_of(version, isVersionChar);
}

/// A GraphDef's first node opens with its name and then its op, both text.
bool looksLikeGraphDef(std::string_view head) {
  const auto node = insideFirstField(head);
  if (!node || node->size() < 2 || !node->starts_with('\n')) return false;
  const std::size_t afterName = 2 + static_cast<unsigned char>((*node)[1]);
  return afterName < node->size() && (*node)[afterName] == '\x12';
}

std::optional<FileKind> identifyBinary(std::string_view head) {
  constexpr std::size_t kTarMagicAt = 257;
  if (looksLikeProgramDesc(head)) return FileKind::ProgramDesc;
  if (looksLikeWeights(head)) return FileKind::Weights;
  if (looksLikeLiteModel(head)) return FileKind::LiteModel;
  if (startsWithAny(head, {"\x80\x02", "\x80\x03", "\x80\x04", "\x80\x05"}))
    return FileKind::Pickle;
  if (startsWithAny(head, {"PK\x03\x04", "\x1F\x8B", "BZh", "\xFD\x37zXZ", "7z\xBC\xAF", "Rar!",
                           "\x28\xB5\x2F\xFD"}) ||
      (head.size() > kTarMagicAt && head.substr(kTarMagicAt).starts_with("ustar"))) {
    return FileKind::Archive;
  }
  if (startsWithAny(head, {"\xFF\xFE", "\xFE\xFF"})) return FileKind::Utf16Text;
  if (looksLikeGraphDef(head) || head.starts_with("\x08\x01\x12")) return FileKind::TensorFlow;
  // An ONNX model opens with its IR version, then the producer's name, the graph or the opsets.
  if (head.size() > 2 && head[0] == '\x08' && contains("\x12\x3A\x42"sv, head[2])) {
    return FileKind::Onnx;
  }
  return std::nullopt;
}

std::string_view skipBlanksAndComments(std::string_view text) {
  while (true) {
    text.remove_prefix(std::min(text.find_first_not_of(" \t\r\n"), text.size()));
    if (!text.starts_with('#')) return text;
    text.remove_prefix(std::min(text.find('\n'), text.size()));
  }
}

bool opensField(std::string_view text, std::string_view field) {
  return text.starts_with(field) &&
         startsWithAny(skipBlanksAndComments(text.substr(field.size())), {"{", ": {", ":{", "<"});
}

FileKind identifyText(std::string_view bytes) {
  const std::string_view whole = withoutByteOrderMark(bytes);
  if (whole.find_first_not_of(" \t\r\n") == std::string_view::npos) return FileKind::Empty;
  const std::string_view text = skipBlanksAndComments(whole);
  const std::string_view head = text.substr(0, kIdentifyingBytes);
  if (text.starts_with("version https://git-lfs")) return FileKind::LfsPointer;
  if ((opensField(text, "blocks") && hasSubstring(head, "idx")) ||
      ((opensField(text, "version") || opensField(text, "op_version_map")) &&
       hasSubstring(text, "parent_idx"))) {
    return FileKind::ProgramText;
  }
  if (opensField(text, "node")) return FileKind::TensorFlow;
  if (text.starts_with("{ // block") || (text.starts_with('{') && hasSubstring(head, ") = \""))) {
    return FileKind::PrintedProgram;
  }
  if (startsWithAny(text, {"{", "["})) {
    const bool isPir = text.starts_with('{') &&
                       ((hasSubstring(text, "\"base_code\"") && hasSubstring(text, "\"magic\"")) ||
                        (hasSubstring(head, "\"program\"") && hasSubstring(head, "\"region_0\"")));
    return isPir ? FileKind::PirJson : FileKind::OtherJson;
  }
  if (text.starts_with('<')) return FileKind::Html;
  const auto isControl = [](char c) { return c >= 0 && c < ' ' && !contains("\t\r\n"sv, c); };
  return std::ranges::any_of(head, isControl) ? FileKind::OtherBinary : FileKind::OtherText;
}

}  // namespace

FileKind identifyFile(std::string_view bytes) {
  const auto binary = identifyBinary(bytes.substr(0, kIdentifyingBytes));
  return binary ? *binary : identifyText(bytes);
}

const FileKindFacts& describe(FileKind kind) { return kFileKinds[static_cast<std::size_t>(kind)]; }

}  // namespace proglint
