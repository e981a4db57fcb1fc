"""The published dice stream: the same faces for the same seed and position, in any language."""

import hmac
import struct
from typing import NamedTuple, Protocol

MOST_SIDES = 2**31 - 1
_WORD_RANGE = 2**32
_words_of = struct.Struct(">8I").unpack


class Die(NamedTuple):
    """A die whose faces run from `low` in steps of `step`."""

    sides: int
    low: int = 1
    step: int = 1

    @property
    def high(self) -> int:
        return self.low + (self.sides - 1) * self.step

    def shows(self, face: int) -> bool:
        return self.low <= face <= self.high and (face - self.low) % self.step == 0

    def describe(self) -> str:
        return f"{self.low} to {self.high}" + (f" in steps of {self.step}" if self.step != 1 else "")


FATE = Die(3, low=-1)
COIN = Die(2, low=0)
TENS = Die(10, low=0, step=10)


class Source(Protocol):
    """Where faces come from: the stream, a caller's own dice or a campaign's tape."""

    def draw(self, die: Die, count: int) -> list[int]: ...


class Stream:
    __slots__ = ("_block", "_key", "_words", "position")

    def __init__(self, seed: str, position: int = 0) -> None:
        self._key = seed.encode()
        self._block = -1
        self._words: tuple[int, ...] = ()
        self.position = position

    def draw(self, die: Die, count: int) -> list[int]:
        sides, low, step = die
        if not 0 < sides <= MOST_SIDES:
            raise ValueError(f"The stream has no die of {sides} sides.")
        # Words at or past this would favor the low faces.
        unfair = _WORD_RANGE - _WORD_RANGE % sides
        position = self.position
        faces: list[int] = []
        while len(faces) < count:
            if position >> 3 != self._block:
                self._block = position >> 3
                self._words = _words_of(hmac.digest(self._key, b"roundkeeper/1/%d" % self._block, "sha256"))
            word = self._words[position & 7]
            position += 1
            if word < unfair:
                faces.append(low + word % sides * step)
        self.position = position
        return faces
