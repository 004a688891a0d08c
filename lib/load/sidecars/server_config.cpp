#include <fmt/format.h>
#include <google/protobuf/descriptor.pb.h>
#include <google/protobuf/dynamic_message.h>
#include <google/protobuf/io/tokenizer.h>
#include <google/protobuf/io/zero_copy_stream_impl_lite.h>
#include <google/protobuf/text_format.h>

#include <algorithm>
#include <utility>

#include "load/desc/text_errors.h"
#include "load/sidecars/document.h"
#include "support/text.h"

namespace proglint {
namespace {

namespace pb = google::protobuf;

/// Built on first use, since generated code would be set up at every start.
constexpr const char* kServerSchema = R"(
  name: "server_config.proto"
  message_type {
    name: "Config"
    field { number: 1 name: "feed_var" label: LABEL_REPEATED type_name: "Port" }
    field { number: 2 name: "fetch_var" label: LABEL_REPEATED type_name: "Port" }
    field { number: 3 name: "input" label: LABEL_REPEATED type_name: "Port" }
    field { number: 4 name: "output" label: LABEL_REPEATED type_name: "Port" }
    field { number: 5 name: "backend" type: TYPE_STRING }
    field { number: 6 name: "max_batch_size" type: TYPE_INT64 }
  }
  message_type {
    name: "Port"
    field { number: 1 name: "name" type: TYPE_STRING }
    field { number: 2 name: "alias_name" type: TYPE_STRING }
    field { number: 3 name: "feed_type" type: TYPE_INT64 }
    field { number: 4 name: "fetch_type" type: TYPE_INT64 }
    field { number: 5 name: "shape" label: LABEL_REPEATED type: TYPE_INT64 }
    field { number: 6 name: "data_type" type_name: "DataType" }
    field { number: 7 name: "dims" label: LABEL_REPEATED type: TYPE_INT64 }
    field { number: 8 name: "reshape" type_name: "Port" }
  })";

/// Triton's, in the order of their numbers.
constexpr std::string_view kTritonTypes =
    "INVALID BOOL UINT8 UINT16 UINT32 UINT64 INT8 INT16 INT32 INT64 FP16 FP32 FP64 STRING BF16";

class ServerSchema {
 public:
  ServerSchema() {
    pb::FileDescriptorProto file;
    if (!pb::TextFormat::ParseFromString(kServerSchema, &file))
      throw std::logic_error("the schema of server configs is malformed");
    pb::EnumDescriptorProto& types = *file.add_enum_type();
    types.set_name("DataType");
    for (const std::string_view name : split(kTritonTypes, ' ')) {
      pb::EnumValueDescriptorProto& value = *types.add_value();
      value.set_name(fmt::format("TYPE_{}", name));
      value.set_number(types.value_size() - 1);
    }
    prototype_ = factory_.GetPrototype(pool_.BuildFile(file)->FindMessageTypeByName("Config"));
  }

  [[nodiscard]] const pb::Message& prototype() const { return *prototype_; }

 private:
  pb::DescriptorPool pool_;
  pb::DynamicMessageFactory factory_;
  const pb::Message* prototype_ = nullptr;
};

void throwFirst(const FirstTextError& errors) {
  if (errors.error)
    throw DocumentError(DocumentError::Cause::Syntax, errors.error->line, errors.error->message);
}

/// Protobuf can pass over an unknown list of messages only if a colon precedes it and it is not
/// empty, so this writes each list that way. Lines stay as they are.
std::string withSkippableLists(std::string_view text) {
  using Tokenizer = pb::io::Tokenizer;
  pb::io::ArrayInputStream input(text.data(), static_cast<int>(text.size()));
  FirstTextError errors;
  Tokenizer tokens(&input, &errors);
  tokens.set_comment_style(Tokenizer::SH_COMMENT_STYLE);
  tokens.set_allow_f_after_float(true);
  std::string out;
  std::size_t fieldStart = 0;
  std::size_t count = 0;
  for (int line = 0; tokens.Next() && !errors.error;) {
    const Tokenizer::Token& token = tokens.current();
    if (++count > kMaxSidecarValues)
      throw DocumentError(DocumentError::Cause::Limit, token.line + 1,
                          fmt::format("it has more than {} words", kMaxSidecarValues));
    for (; line < token.line; ++line) out += '\n';
    if (token.type == Tokenizer::TYPE_IDENTIFIER) fieldStart = out.size();
    if (token.text == "]" && tokens.previous().text == "[") {
      std::replace_if(
          out.begin() + static_cast<std::ptrdiff_t>(fieldStart), out.end(),
          [](char c) { return c != '\n'; }, ' ');
      fieldStart = out.size();
      continue;
    }
    if (token.text == "[" && tokens.previous().type == Tokenizer::TYPE_IDENTIFIER) out += ':';
    out.append(token.text) += ' ';
  }
  throwFirst(errors);
  return out;
}

DocumentNode nodeOf(const pb::Message& message, const pb::TextFormat::ParseInfoTree* places,
                    std::int64_t line);

// NOLINTBEGIN(misc-no-recursion): the parser has limited the depth.
/// `index` is -1 for a field that is not repeated.
DocumentNode valueOf(const pb::Message& message, const pb::FieldDescriptor* field, int index,
                     const pb::TextFormat::ParseInfoTree* places, std::int64_t line) {
  const pb::Reflection& values = *message.GetReflection();
  if (field->message_type() != nullptr) {
    return nodeOf(index < 0 ? values.GetMessage(message, field)
                            : values.GetRepeatedMessage(message, field, index),
                  places != nullptr ? places->GetTreeForNested(field, index) : nullptr, line);
  }
  if (field->cpp_type() == pb::FieldDescriptor::CPPTYPE_STRING)
    return {
        .kind = DocumentNode::Kind::Text, .line = line, .text = values.GetString(message, field)};
  DocumentNode node{
      .kind = field->enum_type() != nullptr ? DocumentNode::Kind::Text : DocumentNode::Kind::Number,
      .line = line};
  pb::TextFormat::PrintFieldValueToString(message, field, index, &node.text);
  return node;
}

DocumentNode nodeOf(const pb::Message& message, const pb::TextFormat::ParseInfoTree* places,
                    std::int64_t line) {
  std::vector<const pb::FieldDescriptor*> fields;
  message.GetReflection()->ListFields(message, &fields);
  std::vector<DocumentNode> entries;
  for (const pb::FieldDescriptor* field : fields) {
    const int found =
        places != nullptr ? places->GetLocation(field, field->is_repeated() ? 0 : -1).line : -1;
    DocumentNode entry{.kind = DocumentNode::Kind::List, .line = found < 0 ? line : found + 1};
    if (field->is_repeated()) {
      std::vector<DocumentNode> items;
      const int count = message.GetReflection()->FieldSize(message, field);
      items.reserve(static_cast<std::size_t>(count));
      for (int index = 0; index < count; ++index)
        items.push_back(valueOf(message, field, index, places, entry.line));
      entry.children = std::make_shared<const std::vector<DocumentNode>>(std::move(items));
    } else {
      entry = valueOf(message, field, -1, places, entry.line);
    }
    entry.key = field->name();
    entries.push_back(std::move(entry));
  }
  return {.kind = DocumentNode::Kind::Map,
          .line = line,
          .children = std::make_shared<const std::vector<DocumentNode>>(std::move(entries))};
}
// NOLINTEND(misc-no-recursion)

}  // namespace

DocumentNode parseServerConfig(std::string_view text) {
  if (withoutByteOrderMark(text).size() != text.size()) {
    throw DocumentError(DocumentError::Cause::Syntax, 1,
                        "it starts with a byte order mark, which protobuf's parser refuses");
  }
  const std::size_t afterComment = text.find_first_not_of(" \t\r", text.find('\r', text.find('#')));
  if (text.find('\n') == std::string_view::npos && afterComment != std::string_view::npos) {
    throw DocumentError(DocumentError::Cause::Syntax, 1,
                        "its lines end in a carriage return alone, so protobuf's parser takes all "
                        "after the first # for a comment");
  }
  static const ServerSchema kSchema;
  const std::unique_ptr<pb::Message> message(kSchema.prototype().New());
  FirstTextError errors;
  pb::TextFormat::ParseInfoTree places;
  pb::TextFormat::Parser parser;
  parser.RecordErrorsTo(&errors);
  parser.WriteLocationsTo(&places);
  parser.AllowUnknownField(true);
  parser.SetRecursionLimit(static_cast<int>(kMaxSidecarDepth));
  if (!parser.MergeFromString(withSkippableLists(text), message.get())) throwFirst(errors);
  return nodeOf(*message, &places, 1);
}

}  // namespace proglint
