"""Programs of real ops wired at random. They make no sense to run. Needs Paddle."""

from collections.abc import Sequence
from copy import deepcopy
from random import Random

from paddle.base.proto import framework_pb2 as proto
from paddle.base.proto.framework_pb2 import BlockDesc, OpDesc, ProgramDesc, VarType

# By number, since Paddle 3 renamed them: each kind of variable, and the field that describes it.
DENSE, SELECTED_ROWS, STEP_SCOPES, TENSOR_ARRAY, RAW = 7, 8, 11, 13, 17
DESCRIPTION_FIELDS = {DENSE: 3, SELECTED_ROWS: 2, TENSOR_ARRAY: 4}
KINDS = [DENSE] * 8 + [SELECTED_ROWS, TENSOR_ARRAY, RAW]
EMPTY = "@EMPTY@"
MAX_DEPTH = 3

Slots = dict[str, list[str]]


def control_op(op_type: str, inputs: Slots, outputs: Slots, block: BlockDesc) -> OpDesc:
    def slots(named: Slots) -> list[OpDesc.Var]:
        return [OpDesc.Var(parameter=name, arguments=names) for name, names in named.items()]

    owns = OpDesc.Attr(name="sub_block", type=proto.BLOCK, block_idx=block.idx)
    return OpDesc(type=op_type, inputs=slots(inputs), outputs=slots(outputs), attrs=[owns])


class RandomProgram:
    def __init__(self, random: Random, templates: Sequence[OpDesc]) -> None:
        self.random, self.templates = random, templates
        self.program = ProgramDesc()
        self.names_made = 0
        self.fill(self.new_block(-1), None, 0)

    def new_block(self, parent: int) -> BlockDesc:
        block = self.program.blocks.add(idx=len(self.program.blocks), parent_idx=parent)
        if parent >= 0 and self.random.random() < 0.3:
            self.declare(block, DENSE, self.names(block, 1)[0])
        for _ in range(self.random.randint(3, 14)):
            name = self.declare(block, self.random.choice(KINDS))
            if self.random.random() < 0.3:
                self.declare(block, DENSE, name + "@GRAD")
        return block

    def declare(self, block: BlockDesc, kind: int, name: str = "") -> str:
        self.names_made += 1
        variable = block.vars.add(name=name or f"v{self.names_made}")
        variable.persistable = self.random.random() < 0.12
        variable.type.type = kind
        if kind in DESCRIPTION_FIELDS:
            field = VarType.DESCRIPTOR.fields_by_number[DESCRIPTION_FIELDS[kind]]
            description = getattr(variable.type, field.name)
            tensor = description if kind == SELECTED_ROWS else description.tensor
            tensor.CopyFrom(VarType.TensorDesc(data_type=VarType.FP32, dims=[2, 2]))
        return variable.name

    def names(self, block: BlockDesc, count: int) -> list[str]:
        """Variables in sight of `block`, the nearer the likelier."""
        visible = list(block.vars)
        while block.parent_idx >= 0:
            block = self.program.blocks[block.parent_idx]
            visible = visible * 2 + list(block.vars)
        return [variable.name for variable in self.random.choices(visible, k=count)]

    def fill(self, block: BlockDesc, gradient_block: BlockDesc | None, depth: int) -> None:
        """Block 0 holds its own gradient ops; another block's go in `gradient_block`."""
        gradient_ops = []
        for _ in range(self.random.randint(1, 12)):
            if depth < MAX_DEPTH and self.random.random() < 0.12:
                differentiable = depth == 0 or gradient_block is not None
                gradient_ops += self.add_control_flow(block, differentiable, depth)
            else:
                self.add_plain_op(block)
        target = block if gradient_block is None else gradient_block
        for op in [*reversed(gradient_ops), None]:
            for _ in range(self.random.randint(1, 4)):
                self.add_plain_op(target)
            target.ops.extend([op] if op else [])

    def add_plain_op(self, block: BlockDesc) -> None:
        op = deepcopy(self.random.choice(self.templates))
        # Paddle checks a forward op's slots against its schema, and leaves a gradient op's alone.
        lenient = op.type.endswith("_grad")
        for slot in (*op.inputs, *op.outputs):
            slot.arguments[:] = self.names(block, len(slot.arguments))
            if lenient and self.random.random() < 0.1:
                slot.arguments[:] = self.random.choice([[], [EMPTY]])
        block.ops.append(op)

    def add_control_flow(self, block: BlockDesc, differentiable: bool, depth: int) -> list[OpDesc]:
        """Appends a loop or a branch, and returns its gradient op if it gets one."""
        op_type, data, condition, scope = self.random.choice(
            [
                ("while", "X", "Condition", "StepScopes"),
                ("conditional_block", "Input", "Cond", "Scope"),
            ]
        )
        body, gradient_body = self.new_block(block.idx), None
        if differentiable and self.random.random() < 0.7:
            gradient_body = self.new_block(body.idx)
            gradient_body.forward_block_idx = body.idx
        self.fill(body, gradient_body, depth + 1)

        inputs = {data: self.names(block, 3), condition: self.names(block, 1)}
        # A result of its own keeps a loop from matching another loop's gradient op.
        outputs = {"Out": [self.declare(block, DENSE)], scope: [self.declare(block, STEP_SCOPES)]}
        op = control_op(op_type, inputs, outputs, body)
        if self.random.random() < 0.3:
            stored = self.names(body, 3)
            op.attrs.add(name="skip_eager_deletion_vars", type=proto.STRINGS, strings=stored)
        block.ops.append(op)
        if gradient_body is None:
            return []
        gradients = [self.random.choice([name, name, EMPTY]) for name in self.names(block, 3)]
        reads = inputs | outputs | {"Out@GRAD": self.names(block, 1)}
        return [control_op(f"{op_type}_grad", reads, {f"{data}@GRAD": gradients}, gradient_body)]
