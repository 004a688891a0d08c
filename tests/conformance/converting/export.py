"""Save each sample as a PIR program. Needs Paddle 3."""

import hashlib
import re
import sys
from pathlib import Path

import paddle
from paddle import static
from paddle.base import core

from ..isolation import one_line

SAMPLES = Path(__file__).with_name("samples.txt")
# A sample's inputs are those of these names that it uses.
INPUTS = {
    **dict.fromkeys(("x", "y", "z"), ([-1, 6], "float32")),
    **dict.fromkeys(("i", "j"), ([-1, 6], "int64")),
    **dict.fromkeys(("p", "q"), ([-1, 6], "bool")),
    **dict.fromkeys(("m", "n"), ([4, 4], "float32")),
    **dict.fromkeys(("u", "v"), ([6], "float32")),
    "i32": ([-1, 6], "int32"),
    "d": ([-1, 6], "float64"),
    "s": ([], "float32"),
    "k": ([], "int64"),
    "ids": ([3], "int64"),
    "seq": ([-1, 4, -1], "float32"),
    "img": ([-1, 4, -1, -1], "float32"),
    "sq": ([2, 4, 6, 6], "float32"),
    "vol": ([2, 4, 5, 6, -1], "float32"),
}


def samples() -> dict[str, str]:
    """A line is an expression. One with `{a,b}` stands for a sample with each.

    One that starts with "NAME: " is recorded under that name.
    """
    found = {}
    for line in SAMPLES.read_text().replace("\n  ", " ").splitlines():
        if not line or line.startswith("#"):
            continue
        if label := re.match(r"([a-z-]+): ", line):
            found[f"recorded-{label[1]}"] = line[label.end() :]
            continue
        before, _, rest = line.partition("{")
        choices, _, after = rest.partition("}")
        for choice in choices.split(","):
            text = before + choice.strip() + after
            word = "".join(c if c.isalnum() else "_" for c in text[:40])
            found[f"{word}-{hashlib.sha256(text.encode()).hexdigest()[:6]}"] = text
    return found


def then(*steps: object) -> object:
    """Lets an expression change a tensor before it uses it."""
    return steps[-1]


def put(tensor: paddle.Tensor, index: object, value: object) -> paddle.Tensor:
    return paddle.static.setitem(tensor + 0, index, value)


def export(text: str, path: Path) -> None:
    code = compile(f"(lambda: ({text}))()", "sample", "eval")
    program = static.Program()
    with static.program_guard(program, static.Program()), paddle.utils.unique_name.guard():
        words = set("".join(c if c.isalnum() or c in "_.=" else " " for c in text).split())
        used = {word.partition(".")[0].rpartition("=")[2] for word in words}
        scope = {name: static.data(name, *INPUTS[name]) for name in INPUTS if name in used}
        tools = {"P": paddle, "F": paddle.nn.functional, "nn": paddle.nn, "L": paddle.linalg}
        tools |= {"V": paddle.vision.ops, "C": paddle._C_ops, "T": paddle.to_tensor}
        tools |= {"cond": static.nn.cond, "loop": static.nn.while_loop, "then": then, "put": put}
        outputs = paddle.utils.flatten(eval(code, scope | tools))
        for column, value in enumerate(outputs):
            paddle._C_ops.fetch(value, f"out{column}", column).persistable = True
    # A recurrent layer joins its weights as it is built, which no export has.
    for op in program.global_block().ops:
        if op.name() == "pd_op.coalesce_tensor":
            for each in [*op.result(0).all_used_ops(), op]:
                program.global_block().remove_op(each)
    core.serialize_pir_program(program, str(path))


def export_all(folder: Path) -> None:
    paddle.enable_static()
    folder.mkdir(parents=True, exist_ok=True)
    wanted = samples()
    for stale in folder.glob("*.json"):
        if stale.stem not in wanted:
            stale.unlink()
    for name, text in wanted.items():
        try:
            if not (folder / f"{name}.json").exists():
                export(text, folder / f"{name}.json")
        except Exception as error:
            print(f"cannot export {text}: {one_line(error)[:150]}", file=sys.stderr)
