"""Writes jars that no zip tool would."""

import struct
import zlib
from dataclasses import dataclass
from pathlib import Path

MIB = 1 << 20
MANIFEST = "META-INF/MANIFEST.MF"


@dataclass(frozen=True)
class Body:
    deflated: bytes
    size: int  # As the headers claim.


def repeated(head: bytes, piece: bytes = b"", count: int = 0) -> Body:
    """After a full flush a deflated piece stands alone, so it can simply be repeated."""
    def part(text: bytes) -> bytes:
        stream = zlib.compressobj(wbits=-15)
        return stream.compress(text) + stream.flush(zlib.Z_FULL_FLUSH)
    return Body(part(head) + part(piece) * count + b"\3\0", len(head) + len(piece) * count)


def write_jar(path: Path, entries: dict[str, Body]) -> None:
    """Entries with one body overlap in the file. Nothing checks a CRC, so each is zero."""
    content = bytearray()
    directory = bytearray()
    offsets: dict[Body, int] = {}
    for text, body in entries.items():
        name = text.encode()
        common = struct.pack("<5H3I2H", 20, 0, 8, 0, 0, 0, len(body.deflated), body.size,
                             len(name), 0)
        if body not in offsets:
            offsets[body] = len(content)
            content += b"PK\3\4" + common + name + body.deflated
        directory += b"PK\1\2\24\0" + common + bytes(10) + struct.pack("<I", offsets[body]) + name
    count = len(entries) & 0xffff
    path.write_bytes(content + directory + b"PK\5\6"
                     + struct.pack("<4H2IH", 0, 0, count, count, len(directory), len(content), 0))


def empty_class(name: str) -> Body:
    texts = [b"\1" + struct.pack(">H", len(text)) + text.encode()
             for text in (name, "java/lang/Object")]
    return repeated(b"\xca\xfe\xba\xbe\0\0\0\x3d\0\5" + b"".join(texts) + b"\7\0\1\7\0\2"
                    + struct.pack(">7H", 1, 3, 4, 0, 0, 0, 0))


def entries_of(kind: str, size: int) -> dict[str, Body]:
    """Each has a class Entry0, sound or not."""
    zeros = repeated(b"", bytes(MIB), size) if kind in ("zeros", "understated") else repeated(b"")
    entry = {"Entry0.class": empty_class("Entry0")}
    if kind == "zeros":
        return {"Entry0.class": zeros}
    if kind == "understated":
        return {"Entry0.class": Body(zeros.deflated, 100)}
    if kind == "overstated":
        return {"Entry0.class": Body(entry["Entry0.class"].deflated, size * MIB)}
    if kind == "overlapping":
        return dict.fromkeys((f"Entry{i}.class" for i in range(size)), repeated(b"", bytes(MIB), 7))
    if kind == "classes":
        return {f"Entry{i}.class": empty_class(f"Entry{i}") for i in range(size)}
    if kind == "entries":
        return entry | dict.fromkeys((f"{i:x}" for i in range(size)), zeros)
    if kind == "longManifest":
        lines = (b" " + b"c" * 62 + b"\n") * (MIB // 64)
        return entry | {MANIFEST: repeated(b"A: b\n", lines, size)}
    if kind == "attributes":
        return entry | {MANIFEST: repeated("".join(f"{i:x}: \n" for i in range(size)).encode())}
    assert kind == "references"
    names = "".join(f"  {i}.jar\n" for i in range(size))
    return {MANIFEST: repeated(f"Class-Path: references-{size}.jar\n{names}".encode())}
