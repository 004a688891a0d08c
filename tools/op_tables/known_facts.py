"""What no registry shows. Each entry was read in Paddle's kernels or seen by running them."""

from tools.op_tables.rows import Row

# Rivalries that the kernel settles itself, after it has received both slots.
KERNEL_RIVALRIES = {
    "reshape": [("ShapeTensor", "Shape")],
    "expand": [("ExpandTimes", "expand_times_tensor")],
}

# Their no-need-buffer slots vary from op to op: see lib/ops/conditional_buffers.cpp.
CONDITIONAL_BUFFERS = {"affine_channel_grad", "sequence_conv_grad"}


def kernel_rivalries(row: Row) -> list[tuple[str, str]]:
    pairs = KERNEL_RIVALRIES.get(row.type, [])
    if row.type.endswith(("_interp", "_interp_v2")):
        pairs = [("SizeTensor", "OutSize"), ("SizeTensor", "Scale")]
    declared = {slot.name for slot in row.inputs}
    return [pair for pair in pairs if declared.issuperset(pair)]
