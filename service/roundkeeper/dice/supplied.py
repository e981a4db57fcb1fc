"""Faces that a caller rolled by hand."""

from roundkeeper.dice.stream import Die, Source
from roundkeeper.refusals import InvalidInput


class Supplied:
    """Gives the caller's faces first, and then falls to another source."""

    __slots__ = ("_faces", "_then", "_used")

    def __init__(self, faces: list[int], then: Source | None = None) -> None:
        self._faces = faces
        self._then = then
        self._used = 0

    @property
    def unused(self) -> list[int]:
        return self._faces[self._used :]

    def draw(self, die: Die, count: int) -> list[int]:
        faces = self._faces[self._used : self._used + count]
        for index, face in enumerate(faces, self._used):
            if not die.shows(face):
                raise InvalidInput(f"{face} is not a face of its die, which shows {die.describe()}.", f"/faces/{index}")
        self._used += len(faces)
        if len(faces) == count:
            return faces
        if self._then is None:
            raise InvalidInput(f"The formula needs more faces than the {len(self._faces)} given.", "/faces")
        return faces + self._then.draw(die, count - len(faces))
