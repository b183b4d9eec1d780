"""A text file as a stream of UTF-8 blocks."""

import codecs
import lzma
import math
import re
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import IO

import numpy as np
from charset_normalizer import from_bytes

from workbench.core.errors import Refusal
from workbench.core.intake.limits import MOST_UNPACKED, size
from workbench.core.intake.rows import unpacked
from workbench.core.intake.source import ENCODINGS, Unreadable, encoding_name

BLOCK = 4 * 2**20
CANDIDATES = ["ascii", "utf_8", "utf_16", "cp949", "cp932", "cp1252"]
MOST_CHAOS = 0.2  # The library's own default.
OFFERED = ("utf-8", "cp949", "cp932", "gbk", "cp1252")
DAMAGED = (EOFError, zlib.error, lzma.LZMAError, zipfile.BadZipFile)


class Text:
    def __init__(self, path: Path, member: str, encoding: str | None) -> None:
        self.path, self.member = path, member
        self.encoding = encoding  # None while every byte so far is ASCII, which all the candidates read alike.
        self.words: list[str] = []  # A few that show what a legacy encoding produced.
        self.ordinary = True  # Neither compressed nor holding NUL, so that any reader takes it.
        self.done = 0.0  # The share of the file that has been read.

    def blocks(self) -> Iterator[bytes]:
        with self.path.open("rb") as file:
            try:
                yield from self._decoded(self._raw(file))
            except (*DAMAGED, OSError) as error:
                if getattr(error, "errno", None):
                    raise
                raise Refusal(f"“{self.path.name}” is damaged or incomplete ({error}). Get a new copy.") from error

    def _raw(self, file: IO[bytes]) -> Iterator[bytes]:
        stream, read = unpacked(file, self.member), 0
        total = zipfile.ZipFile(file).getinfo(self.member).file_size if self.member else self.path.stat().st_size
        while block := stream.read(BLOCK):
            read += len(block)
            self.done = 1 if len(block) < BLOCK else min(1, (read if self.member else file.tell()) / max(total, 1))
            self.ordinary &= stream is file
            if stream is not file and read / self.done > MOST_UNPACKED:
                raise Refusal(f"“{self.path.name}” unpacks to more than the limit of {size(MOST_UNPACKED)}. Split it.")
            yield block

    def _decoded(self, blocks: Iterator[bytes]) -> Iterator[bytes]:
        decoder, lines = None, 1
        for place, block in enumerate(blocks):
            if self.encoding or not block.isascii():
                self.encoding = self.encoding or self._guess(block)
                decoder = decoder or codecs.getincrementaldecoder(self.encoding)()
                try:
                    text = decoder.decode(block, final=len(block) < BLOCK)
                except UnicodeError as error:
                    lines += block.count(b"\n", 0, getattr(error, "start", 0))
                    raise self._refusal(f"Line {lines:,} of", f"is not {encoding_name(self.encoding)} text") from error
                if not self.words and not self.encoding.startswith("utf"):
                    self.words = _foreign_words(text)
                block = text.encode()
            if place == 0:
                block = block.removeprefix(codecs.BOM_UTF8)
                if len(re.findall(rb"[\0-\x08]", block[:4096])) > len(block[:4096]) / 10:
                    raise Refusal(f"“{self.path.name}” is a binary file, not a table. Save it as CSV and open that.")
            lines += int(np.count_nonzero(np.frombuffer(block, np.uint8) == ord("\n")))  # Quicker than bytes.count.
            self.ordinary &= b"\0" not in block
            yield block

    def _guess(self, block: bytes) -> str:
        end = len(block)
        while len(block) == BLOCK and end > 2 and block[end - 1] >= 0x30:  # A block must not end inside a letter.
            end -= 2
        # With no threshold, the list has UTF-8 whenever the bytes are valid in it, however odd a lone ° or € looks.
        matches = from_bytes(block[:end], cp_isolation=CANDIDATES, threshold=math.inf, preemptive_behaviour=False)
        if any("utf_8" in match.could_be_from_charset for match in matches):
            return "utf-8"
        best = matches.best()
        if best is None or best.chaos >= MOST_CHAOS:
            raise self._refusal("The file", "is binary, or is text in an encoding that was not recognised")
        return "utf-8" if best.encoding == "ascii" else codecs.lookup(best.encoding).name

    def _refusal(self, subject: str, fault: str) -> Unreadable:
        remedies = {f"Read as {ENCODINGS[other]}": {"encoding": other} for other in OFFERED if other != self.encoding}
        remedy = "Choose its encoding (--encoding), or save it as CSV UTF-8."
        return Unreadable(f"{subject} “{self.path.name}” {fault}. {remedy}", remedies)


def _foreign_words(text: str) -> list[str]:
    first = re.search(r"[^\0-\x7f]", text)
    near = text[max(0, first.start() - 30) : first.start() + 5000] if first else ""
    return list(dict.fromkeys(word[:20] for word in re.split(r'[\s,;|"]+', near) if not word.isascii()))[:4]
