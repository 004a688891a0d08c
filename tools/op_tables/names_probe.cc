// Loaded into Paddle by the generator: op_compat.yaml as the wheel has it built in, one fact a
// line.
#include <sstream>
#include <string>
#include <vector>

#include "paddle/fluid/ir_adaptor/translator/op_compat_info.h"

extern "C" const char* renamings() {
  std::ostringstream out;
  const auto line = [&out](const auto&... fields) { ((out << fields << '\t'), ...) << '\n'; };
  const auto& names = paddle::translator::OpNameNormalizer::instance();
  for (const auto& [old, now] : names.GetOpNameMappings()) line("op", old, now);
  for (const auto& [op, arguments] : names.GetOpArgNameMappings()) {
    for (const auto& [now, old] : arguments) line("argument", op, now, old);
  }
  for (const auto& [op, attributes] : names.GetOpMutableAttributeInfos()) {
    for (const auto& [attribute, slots] : attributes) {
      for (const auto& slot : slots) line("tensor", op, attribute, slot);
    }
  }
  static std::string text;
  text = out.str();
  return text.c_str();
}
