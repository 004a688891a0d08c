"""Have `fix --target` write each op that it can with others, and run both forms in Paddle 2.6."""

import argparse
import shutil

from ..linter import run_json
from ..releases import PADDLE_2, ROOT, call_under


def add_arguments(_: argparse.ArgumentParser) -> None:
    pass


def run(args: argparse.Namespace) -> int:
    shutil.rmtree(args.work, ignore_errors=True)
    args.work.mkdir(parents=True)
    profile = (ROOT / "lib/targets/profiles/paddle-2.6.tsv").read_text().splitlines()
    known = {line.split("\t")[1] for line in profile if line.startswith("op\t")}
    pairs, refused = [], 0
    samples = call_under(PADDLE_2, "converting.legacy_ops:export_all", args.work)
    for source, (op, reference) in samples.items():
        target, out = args.work / f"without-{op}.txt", args.work / "fixed" / source.name
        target.write_text("\n".join(sorted(known - {op})))
        flags = ("--target", target, "-o", out, "--isolated")
        if run_json(args.proglint, "fix", source, *flags)["files"][0]["status"] == "written":
            pairs.append((reference, out))
        else:
            refused += 1
            print(f"{source}: refused")
    found = call_under(PADDLE_2, "converting.legacy_ops:differences", pairs)
    for (_, out), difference in zip(pairs, found, strict=True):
        if difference:
            print(f"{out}: {difference}")
    print(f"{found.count('')} of {len(samples)} rewritten programs give the same outputs")
    return int(any(found) or refused > 0)
