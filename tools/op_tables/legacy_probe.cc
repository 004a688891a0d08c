// Loaded into Paddle by the table generator: kernel signatures and in-place pairs of ProgramDesc
// ops.
#include <functional>
#include <string>
#include <unordered_map>
#include <vector>

#include "paddle/phi/core/compat/op_utils.h"

namespace paddle::framework {

// The wheels ship no header for the op registry, so this mirrors the start of Paddle's layout.
// The generator checks every answer against `has_infer_inplace`.
struct OpInfo {
  std::function<void()> makers[3];
  void* protoAndChecker[2];
  // The in-place inference is one of these; which one differs by release.
  std::function<std::unordered_map<std::string, std::string>(bool)> inferences[4];
};

struct OpInfoMap {
  static OpInfoMap& Instance();
  const OpInfo& Get(const std::string& type) const;
};

}  // namespace paddle::framework

namespace {

using Ask = int (*)(const char* question, const char* name);

// Passes each question of an op's argument mapping on to Python.
class Interview : public phi::ArgumentMappingContext {
 public:
  using Name = const std::string&;
  explicit Interview(Ask ask) : ask_(ask) {}

  bool HasInput(Name name) const override { return ask("input", name); }
  size_t InputSize(Name name) const override { return ask("input", name); }
  bool HasOutput(Name name) const override { return ask("output", name); }
  size_t OutputSize(Name name) const override { return ask("output", name); }
  bool HasAttr(Name name) const override { return ask("has-attribute", name); }
  bool IsDenseTensorInput(Name name) const override { return ask("dense", name); }
  bool IsDenseTensorInputs(Name name) const override { return ask("dense", name); }
  bool IsDenseTensorOutput(Name name) const override { return ask("dense", name); }
  bool IsSelectedRowsInput(Name name) const override { return ask("rows", name); }
  bool IsSelectedRowsInputs(Name name) const override { return ask("rows", name); }
  bool IsSelectedRowsOutput(Name name) const override { return ask("rows", name); }
  bool IsDenseTensorVectorInput(Name name) const override { return ask("array", name); }
  bool IsSparseCooTensorInput(Name name) const override { return ask("coo", name); }
  bool IsSparseCooTensorOutput(Name name) const override { return ask("coo", name); }
  bool IsSparseCsrTensorInput(Name name) const override { return ask("csr", name); }
  bool IsForInferShape() const override { return false; }
  // Only in later releases.
  bool IsVocabOutput(Name name) const { return ask("vocabulary", name); }

  paddle::any Attr(Name name) const override {
    static const std::vector<paddle::any> values = {false,
                                                    true,
                                                    0,
                                                    1,
                                                    0.0F,
                                                    std::string(),
                                                    std::string("1"),
                                                    std::vector<int>(),
                                                    std::vector<int>{1},
                                                    std::vector<int64_t>(),
                                                    std::vector<int64_t>{1},
                                                    int64_t{0}};
    return values.at(ask("attribute", name));
  }

 private:
  int ask(const char* question, Name name) const { return ask_(question, name.c_str()); }
  Ask ask_;
};

std::string answer;

}  // namespace

// The kernel, its tensors and its attributes, with tabs between; null if the op gives none.
extern "C" const char* signature(const char* type, Ask ask) try {
  const auto* mapping = phi::OpUtilsMap::Instance().GetArgumentMappingFn(type);
  const auto& defaults = phi::DefaultKernelSignatureMap::Instance();
  if (mapping == nullptr && !defaults.Has(type)) return nullptr;
  const phi::KernelSignature found = mapping ? (*mapping)(Interview(ask)) : defaults.Get(type);
  answer = found.name;
  for (const auto* names : {&found.input_names, &found.attr_names}) {
    answer += '\t';
    for (const char* name : *names) answer += std::string(name) + ' ';
  }
  return answer.c_str();
} catch (const std::exception&) {
  return nullptr;
}

extern "C" bool has_inference(const char* type, int index) {
  return static_cast<bool>(paddle::framework::OpInfoMap::Instance().Get(type).inferences[index]);
}

// Words of the form input>output.
extern "C" const char* in_place(const char* type, int index) {
  const auto& infer = paddle::framework::OpInfoMap::Instance().Get(type).inferences[index];
  answer.clear();
  for (const auto& [input, output] : infer(false)) answer += input + '>' + output + ' ';
  return answer.c_str();
}
