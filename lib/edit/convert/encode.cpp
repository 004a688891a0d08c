#include <fmt/format.h>
#include <google/protobuf/arena.h>
#include <program_desc.pb.h>

#include <set>

#include "edit/attribute_values.h"
#include "edit/convert/draft.h"
#include "edit/desc/stored_attribute.h"
#include "semantics/layers.h"
#include "targets/target.h"

namespace proglint {
namespace {

void describeTensor(const Type& type, proto::TensorDesc& tensor) {
  // An array that nothing was written to has no element type.
  const DataType element = type.dataType == DataType::Unknown ? DataType::Float32 : type.dataType;
  tensor.set_data_type(static_cast<proto::VarType::Type>(dataTypeCode(element)));
  for (const std::int64_t dim : type.dims) tensor.add_dims(dim < 0 ? -1 : dim);
}

void declare(const DraftVariable& var, proto::VarDesc& message) {
  message.set_name(var.name);
  message.set_persistable(var.persistable);
  if (var.fed) message.set_need_check_feed(true);
  proto::VarType& type = *message.mutable_type();
  switch (var.type.kind) {
    case VarKind::FeedList:
      return type.set_type(proto::VarType::FEED_MINIBATCH);
    case VarKind::FetchList:
      return type.set_type(proto::VarType::FETCH_LIST);
    case VarKind::StepScopes:
      return type.set_type(proto::VarType::STEP_SCOPES);
    case VarKind::TensorArray:
      type.set_type(proto::VarType::DENSE_TENSOR_ARRAY);
      return describeTensor(var.type, *type.mutable_tensor_array()->mutable_tensor());
    default:
      type.set_type(proto::VarType::DENSE_TENSOR);
      if (var.persistable) message.set_is_parameter(true);
      return describeTensor(var.type, *type.mutable_dense_tensor()->mutable_tensor());
  }
}

class DraftEncoder {
 public:
  DraftEncoder(const Draft& draft, const Program& source)
      : draft_(draft), source_(source), used_(draft.variables.size()) {}

  std::string encode() && {
    for (const DraftBlock& block : draft_.blocks) {
      const int index = message_.blocks_size();
      proto::BlockDesc& stored = *message_.add_blocks();
      stored.set_idx(index);
      stored.set_parent_idx(block.parent ? static_cast<int>(block.parent.index()) : -1);
      for (const DraftOp& op : block.ops) encodeOp(op, *stored.add_ops());
    }
    for (std::size_t i = 0; i < draft_.variables.size(); ++i) {
      const DraftVariable& var = draft_.variables[i];
      if (!used_[Ref(i)] && !var.persistable) continue;
      declare(var, *message_.mutable_blocks(static_cast<int>(var.block.index()))->add_vars());
    }
    stampVersions();
    return message_.SerializeAsString();
  }

 private:
  const std::string& use(Ref var) {
    used_[var] = true;
    return draft_[var].name;
  }

  void encodeSlots(const std::vector<DraftSlot>& slots,
                   google::protobuf::RepeatedPtrField<proto::OpSlot>& messages) {
    for (const DraftSlot& slot : slots) {
      proto::OpSlot& stored = *messages.Add();
      stored.set_parameter(std::string(slot.name));
      for (const Ref var : slot.vars) stored.add_arguments(use(var));
    }
  }

  void encodeOp(const DraftOp& op, proto::OpDesc& stored) {
    types_.insert(op.type);
    stored.set_type(std::string(op.type));
    encodeSlots(op.inputs, *stored.mutable_inputs());
    encodeSlots(op.outputs, *stored.mutable_outputs());
    for (const Attribute& attribute : op.attributes) storeAttribute(attribute, *stored.add_attrs());
    for (const DraftSlot& slot : op.variableAttributes) {
      std::vector<std::string_view> names;
      for (const Ref var : slot.vars) names.emplace_back(use(var));
      const AttributeType type = names.size() == 1 ? AttributeType::Var : AttributeType::Vars;
      storeAttribute({slot.name, type, std::span<const std::string_view>(names)},
                     *stored.add_attrs());
    }
    const std::string_view layer = op.origin ? layerOf(source_[op.origin]) : "";
    if (!layer.empty()) {
      storeAttribute({"op_namescope", AttributeType::String, layer}, *stored.add_attrs());
    }
  }

  /// Paddle takes an op with no version for its oldest form, and rewrites its attributes.
  void stampVersions() {
    const Release& release = draft_.forms.release;
    message_.mutable_version()->set_version(release.version);
    const Profile profile = parseTarget(fmt::format("paddle@{}", release.name)).profile;
    for (const std::string_view type : types_) {
      const int version = profile.number("op-version", type);
      if (version == 0) continue;
      proto::OpVersionPair& pair = *message_.mutable_op_version_map()->add_pair();
      pair.set_op_name(std::string(type));
      pair.mutable_op_version()->set_version(version);
    }
  }

  const Draft& draft_;
  const Program& source_;
  IdMap<Ref, bool> used_;
  std::set<std::string_view> types_;
  /// Freeing the messages one by one would take as long as making them.
  google::protobuf::Arena arena_;
  proto::ProgramDesc& message_ = *proto::ProgramDesc::default_instance().New(&arena_);
};

}  // namespace

std::string encodeDraft(const Draft& draft, const Program& source) {
  return DraftEncoder(draft, source).encode();
}

}  // namespace proglint
