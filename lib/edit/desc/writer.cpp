#include "edit/desc/writer.h"

#include <google/protobuf/io/coded_stream.h>
#include <google/protobuf/wire_format_lite.h>

#include <array>
#include <map>
#include <span>
#include <vector>

#include "edit/desc/messages.h"
#include "load/desc/attribute.h"
#include "load/desc/wire.h"

namespace proglint {
namespace {

constexpr std::uint32_t kProgramBlockTag = bytesTag(1);
constexpr std::uint32_t kProgramVersionTag = bytesTag(4);
constexpr std::uint32_t kProgramOpVersionsTag = bytesTag(5);
constexpr std::uint32_t kBlockParentTag = varintTag(2);
constexpr std::uint32_t kBlockForwardTag = varintTag(5);
constexpr std::uint32_t kBlockVariableTag = bytesTag(3);
constexpr std::uint32_t kBlockOpTag = bytesTag(4);
constexpr std::uint32_t kOpAttributeTag = bytesTag(4);

struct EncodedField {
  std::uint32_t tag = 0;
  /// With its tag and length.
  std::string_view whole;
  /// Of a length-delimited field.
  std::string_view content;
};

/// `message` is part of a program that has loaded, so it is well formed.
template <class Visit>
void forEachField(std::string_view message, Visit visit) {
  google::protobuf::io::CodedInputStream stream(
      reinterpret_cast<const std::uint8_t*>(message.data()), static_cast<int>(message.size()));
  const auto position = [&] { return static_cast<std::size_t>(stream.CurrentPosition()); };
  for (std::size_t start = 0; start < message.size(); start = position()) {
    const std::uint32_t tag = stream.ReadTagNoLastTag();
    std::uint64_t size = 0;
    const bool read = tag == bytesTag(tag >> 3U)
                          ? stream.ReadVarint64(&size) && stream.Skip(static_cast<int>(size))
                          : google::protobuf::internal::WireFormatLite::SkipField(&stream, tag);
    if (!read) throw WireError(message.data() + start, false);
    visit(EncodedField{tag, message.substr(start, position() - start),
                       message.substr(position() - size, size)});
  }
}

/// A tag, and a length or a number.
void appendHeader(std::string& out, std::uint32_t tag, std::uint64_t number) {
  using Stream = google::protobuf::io::CodedOutputStream;
  std::array<std::uint8_t, 16> header{};
  out.append(header.data(),
             Stream::WriteVarint64ToArray(number, Stream::WriteTagToArray(tag, header.data())));
}

void appendField(std::string& out, std::uint32_t tag, std::string_view content) {
  appendHeader(out, tag, content.size());
  out.append(content);
}

bool isCallStackField(const EncodedField& field) {
  if (field.tag != kOpAttributeTag) return false;
  WireReader reader(field.content);
  while (const std::uint32_t tag = reader.next()) {
    if (tag == bytesTag(1)) return reader.bytes() == kCallStackAttribute;
    reader.skip();
  }
  return false;
}

class BlockWriter {
 public:
  /// `messages` are those of all blocks.
  BlockWriter(const Editor& editor, const Block& block, std::span<const std::string_view> messages)
      : editor_(editor), block_(block), messages_(messages), next_(editor.ops(block.id).begin()) {}

  std::string write() && {
    const std::string_view message = messages_[block_.id.index()];
    const BlockEdits& edits = editor_.edits(block_.id);
    out_.reserve(message.size());
    for (const BlockId source : edits.absorbed) findOpsOf(editor_.program[source]);
    forEachField(message, [&](const EncodedField& field) {
      if (field.tag == kBlockVariableTag) {
        writeVariable(block_.variables[variableCount_++], field);
      } else if (field.tag == kBlockOpTag) {
        const Op& op = block_.ops[opCount_++];
        if (editor_.isRemoved(op.id) || editor_.isMoved(op.id)) return;
        writeAddedOps();
        ++next_;
        writeOp(op, field);
      } else if (edits.parent && field.tag == kBlockParentTag) {
        appendHeader(out_, kBlockParentTag, edits.parent.index());
      } else if (!edits.forward || field.tag != kBlockForwardTag) {
        out_ += field.whole;
      }
    });
    for (const BlockId source : edits.absorbed) writeVariablesOf(editor_.program[source]);
    for (const auto& [var, declaration] : editor_.created(block_.id)) {
      if (editor_.isRemoved(var)) continue;
      appendField(out_, kBlockVariableTag, newVariableMessage(editor_.name(var), declaration));
    }
    writeAddedOps();
    if (edits.forward) appendHeader(out_, kBlockForwardTag, edits.forward.index());
    return std::move(out_);
  }

 private:
  void findOpsOf(const Block& source) {
    std::size_t count = 0;
    forEachField(messages_[source.id.index()], [&](const EncodedField& field) {
      if (field.tag == kBlockOpTag) moved_[source.ops[count++].id] = field;
    });
  }

  void writeVariablesOf(const Block& source) {
    std::size_t count = 0;
    forEachField(messages_[source.id.index()], [&](const EncodedField& field) {
      if (field.tag == kBlockVariableTag) writeVariable(source.variables[count++], field);
    });
  }

  void writeVariable(VarId declared, const EncodedField& field) {
    const Variable& original = editor_.program[declared];
    const VarId var =
        original.supersededBy ? editor_.program.findOwn(original.block, original.name) : declared;
    if (editor_.isRemoved(var) || editor_.blockOf(var) != block_.id) return;
    if (editor_.isRenamed(var) || editor_.newDims(var) != nullptr) {
      appendField(out_, kBlockVariableTag, rewriteVariable(editor_, var, field.content));
    } else {
      out_ += field.whole;
    }
  }

  /// Those that come before the next op that the block had.
  void writeAddedOps() {
    for (; next_ != editor_.ops(block_.id).end(); ++next_) {
      if (editor_.added(*next_) != nullptr) {
        appendField(out_, kBlockOpTag, rewriteOp(editor_, *next_, {}));
      } else if (editor_.isMoved(*next_)) {
        writeOp(editor_.program[*next_], moved_.at(*next_));
      } else {
        return;
      }
    }
  }

  void writeOp(const Op& op, const EncodedField& field) {
    const bool strips = editor_.dropsCallStacks() && !op.encodedCallStack.empty();
    const std::string_view message = strips ? withoutCallStack(field.content) : field.content;
    if (needsRewriting(editor_, op.id)) {
      appendField(out_, kBlockOpTag, rewriteOp(editor_, op.id, message));
    } else if (strips) {
      appendField(out_, kBlockOpTag, message);
    } else {
      out_ += field.whole;
    }
  }

  std::string_view withoutCallStack(std::string_view op) {
    stripped_.clear();
    forEachField(op, [&](const EncodedField& field) {
      if (!isCallStackField(field)) stripped_ += field.whole;
    });
    return stripped_;
  }

  const Editor& editor_;
  const Block& block_;
  std::span<const std::string_view> messages_;
  std::map<OpId, EncodedField> moved_;
  std::list<OpId>::const_iterator next_;
  std::size_t variableCount_ = 0;
  std::size_t opCount_ = 0;
  std::string out_;
  std::string stripped_;
};

}  // namespace

std::string writeProgramDesc(const Editor& editor) {
  const Program& program = editor.program;
  std::string out;
  std::vector<std::string_view> blocks;
  forEachField(*program.encoded, [&](const EncodedField& field) {
    if (field.tag == kProgramBlockTag) blocks.push_back(field.content);
  });
  std::size_t blockCount = 0;
  forEachField(*program.encoded, [&](const EncodedField& field) {
    if (field.tag == kProgramBlockTag) {
      appendField(out, field.tag,
                  BlockWriter(editor, program.blocks[blockCount++], blocks).write());
    } else if (field.tag == kProgramOpVersionsTag && !editor.newOpVersions().empty()) {
      appendField(out, field.tag, rewriteOpVersions(editor, field.content));
    } else if (field.tag != kProgramVersionTag || !editor.newVersion()) {
      out += field.whole;
    }
  });
  if (const auto version = editor.newVersion()) {
    appendField(out, kProgramVersionTag, versionMessage(*version));
  }
  return out;
}

std::string withoutRetiredFields(std::string_view encoded) {
  std::string out;
  forEachField(encoded, [&](const EncodedField& field) {
    const std::uint32_t number = field.tag >> 3U;
    if (number != 2 && number != 3) out += field.whole;
  });
  return out;
}

}  // namespace proglint
