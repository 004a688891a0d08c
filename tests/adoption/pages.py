"""Reads the examples out of the READMEs and the docs."""

import re
from dataclasses import dataclass
from pathlib import Path

from scratch import ROOT

PAGES = [*sorted(ROOT.glob("README*.md")), *sorted(ROOT.glob("docs/*.md"))]
FENCE = re.compile(r"^```(\w*)\n(.*?)^```$", re.DOTALL | re.MULTILINE)


@dataclass
class Command:
    line: str
    output: str | None = None


@dataclass
class Block:
    place: str
    language: str
    text: str

    def commands(self) -> list[Command]:
        """The shell commands, each with its output if a `$` prompt marks it."""
        text = self.text.replace("\\\n", "")
        if self.language == "yaml":
            return [Command(line) for line in re.findall(r"- (proglint .*)", text)]
        if self.language == "sh":
            lines = (re.sub(r"(^|\s+)#.*", "", line) for line in text.splitlines())
            return [Command(line) for line in lines if line]
        sessions = re.split(r"^\$ ", text, flags=re.MULTILINE)[1:]
        return [Command(*session.split("\n", 1)) for session in sessions]


def blocks_of(page: Path) -> list[Block]:
    text = page.read_text()
    return [
        Block(f"{page.name}:{len(text[: found.end(1)].splitlines())}", found[1], found[2])
        for found in FENCE.finditer(text)
    ]


def prose_of(page: Path) -> str:
    return FENCE.sub("", page.read_text())


def command_lines_of(page: Path) -> list[str]:
    """The commands of its blocks, and every piece of code within a sentence."""
    spans = [" ".join(span.split()) for span in re.findall(r"`([^`]+)`", prose_of(page))]
    return [command.line for block in blocks_of(page) for command in block.commands()] + spans


def quoted_proglint_commands_of(page: Path) -> list[str]:
    """Those within a sentence, be it the page's own or one of a message that it shows."""
    spans = re.findall(r"(?<!`)`(proglint [a-z][^`]*)`", page.read_text())
    return [" ".join(span.split()) for span in spans]


def links_of(page: Path) -> list[str]:
    return re.findall(r"\]\((?!https?:)([^)\s]+)\)", prose_of(page))


def anchors_of(page: Path) -> list[str]:
    """As GitHub makes them from the headings."""
    headings = re.findall(r"^#+ (.*)", prose_of(page), re.MULTILINE)
    return [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]
