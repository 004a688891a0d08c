"""What no registry shows. Each entry was read in Paddle's kernels or seen by running them."""

from tools.op_tables.rows import Attribute, Row

# Rivalries that the kernel settles itself, after it has received both slots.
KERNEL_RIVALRIES = {
    "reshape": [("ShapeTensor", "Shape")],
    "expand": [("ExpandTimes", "expand_times_tensor")],
}

# What a gradient op needs outside any kernel signature.
GRADIENT_ATTRIBUTES = {
    "conditional_block_grad": [Attribute("is_scalar_condition", "bool", required=True)],
    "while_grad": [
        Attribute("original_output_grad", "strings", required=True),
        Attribute("is_test", "bool", required=True),
        Attribute("skip_eager_deletion_vars", "strings"),
    ],
    "frobenius_norm_grad": [Attribute("out_dtype", "int", required=True)],
} | {
    f"reduce_{kind}_grad": [Attribute("out_dtype", "int", required=True)]
    for kind in ("amax", "amin", "max", "mean", "min", "prod", "sum")
}

# Their no-need-buffer slots vary from op to op: see lib/ops/conditional_inputs.cpp.
CONDITIONAL_BUFFERS = {"affine_channel_grad", "sequence_conv_grad"}

# Paddle 3's GPU builds keep these, though they have no PIR form.
GPU_OPS_WITHOUT_PIR = {"c_gen_nccl_id", "gen_nccl_id"}

# The patches that Paddle 3.3 applies to older PIR files add these attributes.
PATCHED_ATTRIBUTES = {
    "pd_op.repeat_interleave": {"output_size"},
    "pd_op.repeat_interleave_with_tensor_index": {"output_size"},
    "pd_op.moe_permute": {"using_ue8m0_scale", "return_expert_indices", "override_buffer_size"},
    "pd_op.moe_unpermute": {"using_ue8m0_scale", "using_weighted_combine"},
}


def is_patched_in(pir_type: str, name: str) -> bool:
    return name in PATCHED_ATTRIBUTES.get(pir_type, ())


def is_read_outside_kernel(pir_type: str, name: str) -> bool:
    """The loader or the choice of a kernel fails without this attribute."""
    return pir_type in ("pd_op.data", "pd_op.fetch") or name == "place"


def kernel_rivalries(row: Row) -> list[tuple[str, str]]:
    pairs = KERNEL_RIVALRIES.get(row.type, [])
    if row.type.endswith(("_interp", "_interp_v2")):
        pairs = [("SizeTensor", "OutSize"), ("SizeTensor", "Scale")]
        pairs += [("size_tensor", "out_size"), ("size_tensor", "scale_tensor")]
    declared = {slot.name for slot in row.inputs}
    return [pair for pair in pairs if declared.issuperset(pair)]
