#pragma once

#include <google/protobuf/io/tokenizer.h>

#include <optional>
#include <string>

namespace proglint {

struct TextError {
  int line = 0;
  int column = 0;
  std::string message;
};

/// Keeps the first error of protobuf's text parser.
class FirstTextError : public google::protobuf::io::ErrorCollector {
 public:
#if GOOGLE_PROTOBUF_VERSION >= 4022000
  void RecordError(int line, google::protobuf::io::ColumnNumber column,
                   absl::string_view message) override {
#else
  void AddError(int line, google::protobuf::io::ColumnNumber column,
                const std::string& message) override {
#endif
    if (!error) error = TextError{line + 1, column + 1, std::string(message)};
  }

  std::optional<TextError> error;
};

}  // namespace proglint
