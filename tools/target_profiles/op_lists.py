"""The ops that a converter lists, by device. Arguments: NAME ANSWER."""

import json
import re
import subprocess
import sys
from pathlib import Path

from tools.target_profiles.consumers import paddle2onnx_extension

LITE_DEVICES = ("arm", "metal", "opencl", "x86", "xpu")


def lite_ops(device: str) -> list[str]:
    tool = Path(sys.executable).with_name("paddle_lite_opt")
    options = ["--print_supported_ops=true", f"--valid_targets={device}"]
    _, heading, *rows = subprocess.check_output([tool, *options], text=True).splitlines()
    kernels = [name.span() for name in re.finditer(r"\bk(?!Unk)\w+", heading)]
    # An op that is marked under kUnk alone has no kernel. Passes remove those of quantisation.
    return [
        row.split()[0]
        for row in rows
        if "quantize" in row or any("Y" in row[start:end] for start, end in kernels)
    ]


def listed(name: str) -> dict[str, list[str]]:
    if name == "paddlelite":
        return {device: lite_ops(device) for device in LITE_DEVICES}
    # It handles the graph's ends and control flow itself, outside its list.
    unlisted = ["feed", "fetch", "while", "conditional_block", "select_input"]
    return {"": [*paddle2onnx_extension().get_all_supported_operators(), *unlisted]}


if __name__ == "__main__":
    Path(sys.argv[2]).write_text(json.dumps(listed(sys.argv[1])))
