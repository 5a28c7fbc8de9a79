"""usage: manual.py ADDRESS

Prints the pieces of the manual that an address names, so that tests take their text from the page.
A piece is a fenced block, or a command with arguments that stands in running text.

  starting.md:sh                    the page's blocks in that language
  installing.md#with-modules:sh     those of one section, with its subsections
  building.md@utils/test            the inline commands that start that program

test/docs/complete.test fails for a piece whose address stands in no test.
"""

import re
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PAGES = {path.name: path for path in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]}
ADDRESS = re.compile(r"(\w+\.md)(?:#([\w-]+))?([:@][\w./+-]+)")
MARKUP = re.compile(
    r"^ *```(?P<language>\S*)\n(?P<block>(?s:.*?))^ *```$"
    r"|^(?P<level>#+) (?P<title>.*)"
    r"|`(?P<span>[^`]+)`"
    r"|\]\((?P<link>[^)]+)\)",
    re.MULTILINE,
)
# What tells a command from a line of C or a directive: a path, or one of these programs.
PROGRAMS = (
    r"ferry-\S+|apt\S*|clang\S*|flang\S*|gcc\S*|cmake|cpack|make|git|pkg-config|module|spack"
    r"|mpi\w+|srun|ncu|nsys|compute-sanitizer|cuda-gdb|gdb|addr2line|ulimit|export|sudo|python3"
)
COMMAND = re.compile(rf"(?:\w+=\S* )*([\w.]+/\S+|{PROGRAMS}) .+")


@dataclass(frozen=True)
class Piece:
    page: str
    sections: tuple[str, ...]
    """The anchors of the headings above it, outermost first."""
    kind: str
    text: str

    def is_at(self, address: str) -> bool:
        parts = ADDRESS.fullmatch(address)
        if not parts:
            sys.exit(f"'{address}' is no address in the manual")
        page, section, kind = parts.groups()
        return (page, kind) == (self.page, self.kind) and section in (None, *self.sections)


def markup(page: Path) -> Iterator[re.Match[str]]:
    return MARKUP.finditer(page.read_text())


def anchor(title: str) -> str:
    return re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-")


def pieces() -> Iterator[Piece]:
    for name, page in PAGES.items():
        sections: tuple[str, ...] = ()
        for found in markup(page):
            if found["title"]:
                sections = (*sections[: len(found["level"]) - 1], anchor(found["title"]))
            elif found["block"]:
                yield Piece(name, sections, f":{found['language']}", found["block"])
            elif command := COMMAND.fullmatch((found["span"] or "").replace("\n", " ")):
                yield Piece(name, sections, f"@{command[1]}", f"{command[0]}\n")


def texts(address: str) -> list[str]:
    found = [piece.text for piece in pieces() if piece.is_at(address)]
    if not found:
        sys.exit(f"the manual has nothing at {address}")
    return found


if __name__ == "__main__":
    print(*texts(sys.argv[1]), sep="", end="")
