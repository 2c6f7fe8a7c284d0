"""The README and the pages of docs/, taken apart into fenced blocks, code spans and links."""

import re
from dataclasses import dataclass

from tests.hosts.support import ROOT

FENCED = re.compile(r"^ *```(\w*)\n(.*?)^ *```$", re.M | re.S)


@dataclass(frozen=True)
class Block:
    page: str
    line: int
    kind: str
    text: str


class Page:
    def __init__(self, name: str) -> None:
        self.name = name
        self.path = ROOT / name
        text = self.path.read_text()
        self.blocks = [Block(name, text.count("\n", 0, found.start()) + 1, *found.groups())
                       for found in FENCED.finditer(text)]
        self.prose = FENCED.sub("", text)
        self.spans = [" ".join(span.split()) for span in re.findall(r"`([^`]+)`", self.prose)]
        self.links = re.findall(r"\]\(([^)]+)\)", self.prose)
        self.anchors = [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-")
                        for heading in re.findall(r"^#+ (.*)", self.prose, re.M)]


PAGES = {name: Page(name)
         for name in ["README.md", *(f"docs/{path.name}" for path in ROOT.glob("docs/*.md"))]}
BLOCKS = [block for page in PAGES.values() for block in page.blocks]
