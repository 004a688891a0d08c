#include "load/desc/text_form.h"

#include <fmt/format.h>
#include <google/protobuf/descriptor.pb.h>
#include <google/protobuf/dynamic_message.h>
#include <google/protobuf/io/zero_copy_stream_impl_lite.h>
#include <google/protobuf/text_format.h>
#include <program_desc.pb.h>

#include <memory>

#include "ir/limits.h"
#include "load/desc/text_errors.h"
#include "load/load_error.h"
#include "support/text.h"

namespace proglint {
namespace {

namespace pb = google::protobuf;

/// Protobuf has no field aliases, so the old spelling is a copy of the schema with other names.
class OldSpellingSchema {
 public:
  OldSpellingSchema() {
    pb::FileDescriptorProto file;
    proto::ProgramDesc::descriptor()->file()->CopyTo(&file);
    for (pb::DescriptorProto& message : *file.mutable_message_type()) respell(message);
    prototype_ = factory_.GetPrototype(pool_.BuildFile(file)->FindMessageTypeByName("ProgramDesc"));
  }

  [[nodiscard]] const pb::Message& prototype() const { return *prototype_; }

 private:
  static void respell(pb::DescriptorProto& message) {
    for (pb::FieldDescriptorProto& field : *message.mutable_field()) {
      if (field.name() == "dense_tensor") field.set_name("lod_tensor");
      if (field.name() == "legacy_lod_level") field.set_name("lod_level");
    }
    // The first of two aliases is the one that is printed.
    for (pb::EnumDescriptorProto& values : *message.mutable_enum_type()) {
      for (int i = 1; i < values.value_size(); ++i) {
        if (values.value(i).number() == values.value(i - 1).number()) {
          values.mutable_value()->SwapElements(i - 1, i);
        }
      }
    }
  }

  pb::DescriptorPool pool_;
  pb::DynamicMessageFactory factory_;
  const pb::Message* prototype_ = nullptr;
};

pb::Message* newProgramMessage(Spelling spelling, pb::Arena& arena) {
  if (spelling == Spelling::Paddle3) return proto::ProgramDesc::default_instance().New(&arena);
  static const OldSpellingSchema schema;
  return schema.prototype().New(&arena);
}

LoadError explainTextError(const TextError& error) {
  // Protobuf reports the end of the input as an empty token.
  const bool ended = error.message.ends_with("got: ") || error.message.ends_with("found \"\".");
  LoadError explained =
      ended
          ? corruptProgram("truncated",
                           fmt::format("the program is truncated: the text ends at line {} with "
                                       "a brace still open",
                                       error.line),
                           "copy or dump it again")
          : corruptProgram("malformed",
                           fmt::format("the program's text is malformed at line {}, column {}: {}",
                                       error.line, error.column, error.message),
                           "correct that line, or dump the program again");
  explained.line = error.line;
  return explained;
}

/// Protobuf's text parser is slow, so a dump is first judged by the lines that open its messages.
void refuseOversizedDump(std::string_view text, std::string_view opening, std::size_t most,
                         std::string_view what) {
  if (text.size() / opening.size() <= most) return;
  std::size_t count = 0;
  for (auto at = text.find(opening); at != std::string_view::npos;
       at = text.find(opening, at + 1)) {
    checkLimit(++count, most, what);
  }
}

}  // namespace

EncodedText encodeTextForm(std::string_view text) {
  text = withoutByteOrderMark(text);
  refuseOversizedDump(text, "ops {", kMaxOps, "ops");
  refuseOversizedDump(text, "vars {", kMaxVariables, "variables");
  TextError furthest;
  // The wrong spelling fails at the first tensor, so trying it costs little.
  for (const Spelling spelling : {Spelling::Paddle2, Spelling::Paddle3}) {
    pb::Arena arena;
    pb::Message* message = newProgramMessage(spelling, arena);
    pb::io::ArrayInputStream input(text.data(), static_cast<int>(text.size()));
    FirstTextError errors;
    pb::TextFormat::Parser parser;
    parser.RecordErrorsTo(&errors);
    // The parser has checked that the required fields are there.
    if (parser.Parse(&input, message)) return {message->SerializePartialAsString(), spelling};
    if (errors.error && std::pair(errors.error->line, errors.error->column) >
                            std::pair(furthest.line, furthest.column)) {
      furthest = *errors.error;
    }
  }
  throw explainTextError(furthest);
}

std::string printTextForm(std::string_view encoded, Spelling spelling) {
  pb::Arena arena;
  pb::Message* message = newProgramMessage(spelling, arena);
  std::string text;
  if (!message->ParseFromArray(encoded.data(), static_cast<int>(encoded.size())) ||
      !pb::TextFormat::PrintToString(*message, &text)) {
    throw corruptProgram("malformed", "protobuf cannot read the program", "export it again");
  }
  return text;
}

}  // namespace proglint
