// Loaded into Paddle by the table generator: what each PIR op declares, one fact a line.
#include <sstream>
#include <string>

#include "paddle/fluid/pir/dialect/operator/interface/op_yaml_info.h"
#include "paddle/fluid/pir/dialect/operator/interface/parse_kernel_key.h"
#include "paddle/pir/include/core/ir_context.h"
#include "paddle/pir/include/core/op_trait.h"

extern "C" const char* declarations() {
  std::ostringstream out;
  const auto line = [&out](const auto&... fields) { ((out << fields << '\t'), ...) << '\n'; };
  for (const auto& [op, info] : pir::IrContext::Instance()->registered_op_info_map()) {
    line(op, "op");
    if (info.HasTrait<pir::SideEffectTrait>()) line(op, "side-effect");
    const auto* yaml = info.GetInterfaceImpl<paddle::dialect::OpYamlInfoInterface>();
    if (yaml == nullptr) continue;
    line(op, "described");
    const auto [inputs, attributes, outputs, runtime, legacyName] = yaml->get_op_info_(op);
    for (const auto& i : inputs)
      line(op, "input", i.name, i.type_name, i.optional, i.no_need_buffer, i.is_mutable_attribute);
    for (const auto& o : outputs)
      line(op, "output", o.name, o.type_name, o.optional || o.intermediate);
    for (const auto& a : attributes) line(op, "attribute", a.name, a.type_name, a.data_type);
    line(op, "kernel", runtime.kernel_func);
    for (const auto& name : runtime.kernel_key_dtype) line(op, "kernel-type", name);
    if (info.HasInterface<paddle::dialect::ParseKernelKeyInterface>()) line(op, "own-choice");
    for (const auto& name : runtime.kernel_param) line(op, "kernel-argument", name);
    for (const auto& [output, input] : runtime.inplace) line(op, "in-place", input, output);
    for (const auto& [output, input] : runtime.view) line(op, "view", input, output);
  }
  static std::string text;
  text = out.str();
  return text.c_str();
}
