// make_program SHAPE OPS: writes a ProgramDesc of about that many ops to standard output. Ops have
// the attributes that Paddle gives every op, but no call stack, which a checker could skip.
#include <program_desc.pb.h>

#include <iostream>
#include <map>
#include <string>
#include <utility>
#include <vector>

namespace {

namespace proto = proglint::proto;
using Names = std::vector<std::string>;
using Slots = std::map<std::string, Names>;

std::string declare(proto::BlockDesc& block, const std::string& name,
                    proto::VarType::Type kind = proto::VarType::DENSE_TENSOR,
                    proto::VarType::Type element = proto::VarType::FP32) {
  proto::VarDesc& var = *block.add_vars();
  var.set_name(name);
  var.mutable_type()->set_type(kind);
  var.set_persistable(kind == proto::VarType::FEED_MINIBATCH || kind == proto::VarType::FETCH_LIST);
  if (kind == proto::VarType::DENSE_TENSOR) {
    proto::TensorDesc& tensor = *var.mutable_type()->mutable_dense_tensor()->mutable_tensor();
    tensor.set_data_type(element);
    if (element == proto::VarType::FP32) tensor.add_dims(-1);
    tensor.add_dims(element == proto::VarType::FP32 ? 64 : 1);
  }
  return name;
}

proto::OpAttr& addAttribute(proto::OpDesc& op, const char* name, proto::AttrType type) {
  proto::OpAttr& attribute = *op.add_attrs();
  attribute.set_name(name);
  attribute.set_type(type);
  return attribute;
}

proto::OpDesc& addOp(proto::BlockDesc& block, const char* type, const Slots& inputs,
                     const Slots& outputs) {
  proto::OpDesc& op = *block.add_ops();
  op.set_type(type);
  for (const Slots* slots : {&inputs, &outputs}) {
    for (const auto& [name, vars] : *slots) {
      proto::OpSlot& slot = slots == &inputs ? *op.add_inputs() : *op.add_outputs();
      slot.set_parameter(name);
      for (const std::string& var : vars) slot.add_arguments(var);
    }
  }
  addAttribute(op, "op_device", proto::STRING).set_s("");
  addAttribute(op, "op_namescope", proto::STRING).set_s("/");
  addAttribute(op, "op_role", proto::INT).set_i(0);
  addAttribute(op, "op_role_var", proto::STRINGS);
  addAttribute(op, "with_quant_attr", proto::BOOLEAN).set_b(false);
  return op;
}

std::string temporary(proto::BlockDesc& block, int number) {
  return declare(block, "layer_" + std::to_string(number) + ".tmp_0");
}

// Each of these computes from the input `x`, and returns the name of the result.

std::string chain(proto::ProgramDesc& program, int ops) {
  proto::BlockDesc& block = *program.mutable_blocks(0);
  std::string previous = "x";
  std::string last = "x";
  for (int i = 0; i < ops; ++i) {
    const std::string next = temporary(block, i);
    if (i % 3 == 0) {
      addOp(block, "relu", {{"X", {last}}}, {{"Out", {next}}});
    } else if (i % 3 == 1) {
      proto::OpDesc& op = addOp(block, "scale", {{"X", {last}}}, {{"Out", {next}}});
      addAttribute(op, "scale", proto::FLOAT).set_f(0.5F);
      addAttribute(op, "bias", proto::FLOAT).set_f(1);
      addAttribute(op, "bias_after_scale", proto::BOOLEAN).set_b(true);
    } else {
      proto::OpDesc& op =
          addOp(block, "elementwise_add", {{"X", {last}}, {"Y", {previous}}}, {{"Out", {next}}});
      addAttribute(op, "axis", proto::INT).set_i(-1);
    }
    previous = std::exchange(last, next);
  }
  return last;
}

std::string wide(proto::ProgramDesc& program, int ops) {
  proto::BlockDesc& block = *program.mutable_blocks(0);
  Names terms;
  for (int i = 0; i < ops; ++i) {
    terms.push_back(temporary(block, i));
    addOp(block, "relu", {{"X", {"x"}}}, {{"Out", {terms.back()}}});
  }
  addOp(block, "sum", {{"X", terms}}, {{"Out", {declare(block, "total")}}});
  return "total";
}

std::string rewritten(proto::ProgramDesc& program, int ops) {
  for (int i = 0; i < ops; ++i)
    addOp(*program.mutable_blocks(0), "relu", {{"X", {"x"}}}, {{"Out", {"x"}}});
  return "x";
}

/// One block for every twenty ops.
std::string branches(proto::ProgramDesc& program, int ops) {
  proto::BlockDesc& top = *program.mutable_blocks(0);
  const std::string condition =
      declare(top, "condition", proto::VarType::DENSE_TENSOR, proto::VarType::BOOL);
  addAttribute(addOp(top, "feed", {{"X", {"feed"}}}, {{"Out", {condition}}}), "col", proto::INT)
      .set_i(1);
  for (int index = 1; index <= ops / 20; ++index) {
    const std::string scope =
        declare(top, "scope_" + std::to_string(index), proto::VarType::STEP_SCOPES);
    proto::OpDesc& op = addOp(top, "conditional_block", {{"Cond", {condition}}, {"Input", {"x"}}},
                              {{"Out", {"x"}}, {"Scope", {scope}}});
    addAttribute(op, "sub_block", proto::BLOCK).set_block_idx(index);
    addAttribute(op, "is_scalar_condition", proto::BOOLEAN).set_b(true);
    proto::BlockDesc& block = *program.add_blocks();
    block.set_idx(index);
    block.set_parent_idx(0);
    std::string last = "x";
    for (int i = 0; i < 19; ++i) {
      const std::string next = i == 18 ? "x" : temporary(block, i);
      addOp(block, "relu", {{"X", {std::exchange(last, next)}}}, {{"Out", {next}}});
    }
  }
  return "x";
}

std::string findings(proto::ProgramDesc& program, int ops) {
  proto::BlockDesc& block = *program.mutable_blocks(0);
  std::string last = "x";
  for (int i = 0; i < ops; ++i) {
    const std::string next = temporary(block, i);
    addOp(block, "relu", {{"X", {std::exchange(last, next)}}, {"Mask", {"x"}}}, {{"Out", {next}}});
  }
  return last;
}

/// One rank of a data-parallel job: a fourth of its ops are all-reduces, each of one gradient.
std::string replica(proto::ProgramDesc& program, int ops) {
  proto::BlockDesc& block = *program.mutable_blocks(0);
  const auto fixed = [&](const std::string& name, bool persistable, int size = 64) {
    declare(block, name);
    proto::VarDesc& var = *block.mutable_vars()->rbegin();
    var.set_persistable(persistable);
    auto& dims = *var.mutable_type()->mutable_dense_tensor()->mutable_tensor()->mutable_dims();
    dims.Clear();
    dims.Add(size);
    return name;
  };
  const auto withRole = [](proto::OpDesc& op, int role) -> proto::OpDesc& {
    for (proto::OpAttr& attribute : *op.mutable_attrs()) {
      if (attribute.name() == "op_role") attribute.set_i(role);
      // run.py puts each rank's number here.
      if (attribute.name() == "op_device") attribute.set_s("gpu:0000");
    }
    return op;
  };
  Names values{"x"};
  Names weights;
  for (int i = 0; i < ops / 4; ++i) {
    weights.push_back(fixed("layer_" + std::to_string(i) + ".w_0", true));
    values.push_back(temporary(block, i));
    addOp(block, "elementwise_mul", {{"X", {values[i]}}, {"Y", {weights[i]}}},
          {{"Out", {values.back()}}});
  }
  std::string arriving = values.back();
  for (int i = ops / 4; i-- > 0;) {
    const std::string gradient = fixed(weights[i] + "@GRAD", false);
    const std::string leaving = declare(block, values[i] + "@GRAD");
    proto::OpDesc& backward =
        addOp(block, "elementwise_mul_grad",
              {{"X", {values[i]}}, {"Y", {weights[i]}}, {"Out@GRAD", {arriving}}},
              {{"X@GRAD", {leaving}}, {"Y@GRAD", {gradient}}});
    addAttribute(withRole(backward, 1), "axis", proto::INT).set_i(-1);
    withRole(addOp(block, "c_allreduce_sum", {{"X", {gradient}}}, {{"Out", {gradient}}}), 1);
    arriving = leaving;
  }
  const std::string rate = fixed("learning_rate", true, 1);
  for (const std::string& weight : weights) {
    withRole(addOp(block, "sgd",
                   {{"Param", {weight}}, {"Grad", {weight + "@GRAD"}}, {"LearningRate", {rate}}},
                   {{"ParamOut", {weight}}}),
             2);
  }
  return values.back();
}

}  // namespace

int main(int argc, char** argv) {
  const std::map<std::string, std::string (*)(proto::ProgramDesc&, int)> shapes{
      {"chain", chain},       {"wide", wide},         {"rewritten", rewritten},
      {"branches", branches}, {"findings", findings}, {"replica", replica}};
  if (argc != 3 || !shapes.contains(argv[1])) {
    std::cerr << "usage: make_program chain|wide|rewritten|branches|findings|replica OPS\n";
    return 2;
  }
  proto::ProgramDesc program;
  program.mutable_version()->set_version(2'006'002);
  proto::BlockDesc& top = *program.add_blocks();
  top.set_idx(0);
  top.set_parent_idx(-1);
  const std::string feed = declare(top, "feed", proto::VarType::FEED_MINIBATCH);
  const std::string fetch = declare(top, "fetch", proto::VarType::FETCH_LIST);
  addAttribute(addOp(top, "feed", {{"X", {feed}}}, {{"Out", {declare(top, "x")}}}), "col",
               proto::INT)
      .set_i(0);
  const std::string result = shapes.at(argv[1])(program, std::stoi(argv[2]));
  addAttribute(addOp(top, "fetch", {{"X", {result}}}, {{"Out", {fetch}}}), "col", proto::INT)
      .set_i(0);
  return program.SerializeToOstream(&std::cout) ? 0 : 1;
}
