#include "load/desc/call_stack.h"
#include "rules/context.h"
#include "semantics/layers.h"

namespace proglint {

Place placeOf(const Op& op) { return {op.block.index(), op.index}; }

Finding& Finding::at(const Op& op) {
  diagnostic_.place = placeOf(op);
  diagnostic_.opType = op.type;
  diagnostic_.layer = layerOf(op);
  if (const auto frame = userFrameOf(op))
    diagnostic_.source = {std::string(frame->file), frame->line};
  return *this;
}

Finding& Finding::at(BlockId block) {
  if (block) diagnostic_.place = {block.index()};
  return *this;
}

Finding& Finding::in(std::string path, std::int64_t line) {
  diagnostic_.path = std::move(path);
  if (line > 0) diagnostic_.data.emplace_back("line", line);
  return *this;
}

Finding& Finding::failsAt(const Op& op, std::string message) {
  at(op).diagnostic_.place = {};
  return related(op, std::move(message));
}

Finding& Finding::about(VarId var) { return var ? about(program_[var].displayName()) : *this; }

Finding& Finding::about(std::string_view name) {
  diagnostic_.variable = name;
  return *this;
}

Finding& Finding::severity(Severity level) {
  diagnostic_.severity = level;
  return *this;
}

Finding& Finding::detail(std::string text) {
  diagnostic_.detail = std::move(text);
  return *this;
}

Finding& Finding::help(std::string text) {
  diagnostic_.help = std::move(text);
  return *this;
}

Finding& Finding::related(const Op& op, std::string message) {
  diagnostic_.related.push_back({placeOf(op), std::move(message)});
  return *this;
}

Finding& Finding::target(std::string name) {
  diagnostic_.target = std::move(name);
  return *this;
}

Finding& Finding::data(std::string_view key, Datum value) {
  diagnostic_.data.emplace_back(key, std::move(value));
  return *this;
}

Finding& Finding::data(std::string_view key, std::string_view text) {
  return data(key, Datum(std::string(text)));
}

Finding& Finding::data(std::string_view key, const std::string& text) {
  return data(key, Datum(text));
}

Finding& Finding::data(std::string_view key, const char* text) {
  return data(key, std::string_view(text));
}

Finding& Finding::data(std::string_view key, std::span<const std::string_view> texts) {
  return data(key, Datum(std::vector<std::string>(texts.begin(), texts.end())));
}

Finding& Finding::data(std::string_view key, std::optional<std::int64_t> number) {
  Datum& value = diagnostic_.data.emplace_back(key, std::monostate()).second;
  if (number) value = *number;
  return *this;
}

}  // namespace proglint
