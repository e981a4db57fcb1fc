"""A user's roll table: what is stored of it, the chances of its formula, and whether it can work."""

import math
import re
import unicodedata
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import accumulate, product
from typing import Annotated, Literal, NamedTuple, Self

from pydantic import BeforeValidator, Field, model_validator

from roundkeeper.dice import parse
from roundkeeper.dice.stream import Die
from roundkeeper.limits import CEILING, Limits
from roundkeeper.refusals import InvalidInput, OverLimit
from roundkeeper.shapes import LARGEST_INT, Model, Output

WARNINGS_OF_A_KIND = 20


def _tidy(text: object) -> object:
    """Keeps only what survives a trip through any file, so that an export reads back equal."""
    if not isinstance(text, str):
        return text
    if "\0" in text:
        raise ValueError("text cannot hold a NUL character")
    return unicodedata.normalize("NFC", text.replace("\r\n", "\n").replace("\r", "\n")).strip()


_Label = Annotated[str, Field(min_length=1, max_length=200), BeforeValidator(_tidy)]
_Prose = Annotated[str, Field(max_length=20_000), BeforeValidator(_tidy)]
_Total = Annotated[int, Field(ge=-LARGEST_INT, le=LARGEST_INT)]


class RowLink(Model):
    """What a row points to. A link that matches one of the campaign's tables draws once from it."""

    kind: Literal["table", "document"] = "table"
    """A `table` is matched by the id that ends `uuid`, then by `name`. A `document` is matched by that id alone."""
    name: _Label | None = None
    uuid: _Label | None = None
    """Foundry's address of it, such as `RollTable.aB3dE5gH7jK9mN1p`."""

    @model_validator(mode="after")
    def _points_somewhere(self) -> Self:
        if self.name is None and self.uuid is None:
            raise ValueError("a link needs a name or a uuid")
        return self


class RollTableRow(Model):
    """One entry of a roll table."""

    low: _Total
    """The lowest total that gives this row."""
    high: _Total
    """The highest total that gives this row."""
    text: _Prose = ""
    """May hold inline rolls, such as `[[1d4]] wolves`. HTML in it is only text."""
    drawn: bool = False
    """Whether the row starts out drawn. A drawn row does not come up until the table is reset."""
    link: RowLink | None = None

    @model_validator(mode="after")
    def _runs_upward(self) -> Self:
        if self.low > self.high:
            raise ValueError(f"the range {self.low} to {self.high} runs backward; put the lower number first")
        return self


class RollTable(Model):
    """A table to roll on, such as loot or random encounters."""

    name: _Label
    description: _Prose = ""
    formula: Annotated[str, Field(min_length=1, max_length=CEILING.formula_length), BeforeValidator(_tidy)]
    """The dice to roll, in the `foundry` dialect. A fractional total is rounded down."""
    replacement: bool = True
    """False if each row comes up only once, until the table is reset."""
    rows: Annotated[list[RollTableRow], Field(min_length=1, max_length=CEILING.table_rows)]
    """A total gives every row whose range holds it, and is rolled again if there is none."""
    foundry_id: _Label | None = None
    """The table's id in Foundry, by which other tables link to it."""


class DrawnRow(Output):
    """A row that came up. Rows from a linked table follow the row that links to it."""

    table: str
    """The id of the table that holds the row."""
    row: int
    """Its place in that table, from 1."""
    roll: int
    """The total that gave it, with the modifier."""
    text: str
    """The row's text, with each inline roll replaced by its total."""
    link: RowLink | None
    depth: int
    """0 in the table that was asked for, 1 in a table that it links to, and so on."""
    note: str | None
    """Why a linked table gave no row, if it gave none."""


class Chances(NamedTuple):
    """A formula's totals, with its equally likely ways to fall numbered from 0 in their order."""

    totals: Sequence[int]
    ways_before: Sequence[int]
    """For each total, the ways to roll less; then all the ways."""
    work: int

    def ways(self, low: int, high: int) -> range:
        return range(self.ways_before[bisect_left(self.totals, low)], self.ways_before[bisect_right(self.totals, high)])

    def reaches(self, low: int, high: int) -> bool:
        return bisect_left(self.totals, low) < bisect_right(self.totals, high)

    def total_of(self, way: int) -> int:
        return self.totals[bisect_right(self.ways_before, way) - 1]


# Whether a formula's chances are known decides which dice a draw rolls, so this bound is permanent.
_MOST_STEPS = 100_000
_TERM = re.compile(r"([+-])(?:([0-9]{0,5})d([0-9]{1,10})|([0-9]{1,10}))")


@lru_cache(maxsize=64)
def chances_of(formula: str) -> Chances | None:
    """None where the dice explode, are rerolled or are too many to count. The formula must be valid."""
    text = "+" + "".join(formula.lower().split())
    if _TERM.sub("", text):
        return _by_trying_every_face(formula)
    lowest, dice = 0, []
    for sign, count, sides, constant in _TERM.findall(text):
        if constant:
            lowest += int(sign + constant)
        elif int(sides):
            dice += [int(sides)] * int(count or 1)
            lowest += int(count or 1) * (1 if sign == "+" else -int(sides))
    totals = range(lowest, lowest + sum(dice) - len(dice) + 1)
    if len(dice) <= 1:
        return Chances(totals, range(len(totals) + 1), 0)
    if (steps := len(dice) * len(totals)) > _MOST_STEPS:
        return None
    ways = [1]
    for sides in dice:
        sums = [0] * sides + list(accumulate(ways + [0] * (sides - 1)))
        ways = [upper - lower for upper, lower in zip(sums[sides:], sums, strict=False)]
    return Chances(totals, [0, *accumulate(ways)], steps // 100)


class _DiceVary(Exception):
    pass


class _GivenFaces:
    """Hands out these faces and then each die's lowest, and notes which dice were asked for."""

    def __init__(self, faces: Iterable[int] = ()) -> None:
        self.faces = iter(faces)
        self.dice: list[Die] = []

    def draw(self, die: Die, count: int) -> list[int]:
        if len(self.dice) + count > _MOST_STEPS.bit_length():
            raise _DiceVary
        self.dice += [die] * count
        return [next(self.faces, die.low) for _ in range(count)]


def _by_trying_every_face(formula: str) -> Chances | None:
    parsed = parse(formula, limits=CEILING)
    ways: Counter[int] = Counter()
    try:
        parsed.roll(first := _GivenFaces())
        if (steps := len(formula) * math.prod(die.sides for die in first.dice)) > _MOST_STEPS:
            return None
        for faces in product(*(range(die.low, die.high + 1, die.step) for die in first.dice)):
            ways[math.floor(parsed.roll(given := _GivenFaces(faces)).total)] += 1
            if given.dice != first.dice:
                return None
    except _DiceVary:
        return None
    totals = sorted(ways)
    return Chances(totals, [0, *accumulate(ways[total] for total in totals)], steps // 20)


def check_row_count(count: int, limits: Limits) -> None:
    if count > limits.table_rows:
        raise OverLimit(f"A table may have at most {limits.table_rows:,} rows. Split it, and link the parts.", "/rows")


def check_table(table: RollTable, limits: Limits) -> list[str]:
    """Refuses a table that cannot work, and warns of what may be a slip in one that can."""
    check_row_count(len(table.rows), limits)
    try:
        parse(table.formula, limits=limits)
        chances = chances_of(table.formula)
    except InvalidInput as refusal:
        raise type(refusal)(f"The table's formula cannot be rolled. {refusal.detail}", "/formula") from None
    rows = sorted(enumerate(table.rows, 1), key=lambda numbered: numbered[1].low)
    beyond = [(number, row) for number, row in rows if chances and not chances.reaches(row.low, row.high)]
    if chances and len(beyond) == len(rows):
        raise InvalidInput(
            f"No row can come up: the formula gives {_span(chances.totals[0], chances.totals[-1])}, and the rows lie "
            f"in {_span(rows[0][1].low, max(row.high for row in table.rows))}. Change the formula or the ranges.",
            "/formula",
        )
    warnings = [
        *_few(_gaps(rows, chances), "gaps"),
        *_few(_overlaps(rows), "overlaps"),
        *_few(
            (f"Row {number} ({_span(row.low, row.high)}) is out of the formula's reach." for number, row in beyond),
            "rows out of reach",
        ),
    ]
    if table.replacement and (drawn := sum(row.drawn for row in table.rows)):
        warnings.append(f"Rows marked as drawn ({drawn:,}) will not come up until the table is reset.")
    return warnings


_Numbered = list[tuple[int, RollTableRow]]


def _with_furthest_before(rows: _Numbered) -> Iterator[tuple[int, RollTableRow, int, RollTableRow]]:
    """Each row but the first, after the row that reaches highest among those before it."""
    furthest = rows[0]
    for numbered in rows[1:]:
        yield *furthest, *numbered
        if numbered[1].high > furthest[1].high:
            furthest = numbered


def _gaps(rows: _Numbered, chances: Chances | None) -> Iterator[str]:
    gaps = [
        (earlier.high + 1, row.low - 1, f"between rows {before} and {number}")
        for before, earlier, number, row in _with_furthest_before(rows)
        if earlier.high + 1 < row.low
    ]
    if chances:
        last, highest = max(rows, key=lambda numbered: numbered[1].high)
        gaps.insert(0, (chances.totals[0], rows[0][1].low - 1, f"below row {rows[0][0]}"))
        gaps.append((highest.high + 1, chances.totals[-1], f"above row {last}"))
    for low, high, where in gaps:
        if not chances or chances.reaches(low, high):
            yield f"There is a gap at {_span(low, high)}, {where}: such a roll is rolled again."


def _overlaps(rows: _Numbered) -> Iterator[str]:
    for before, earlier, number, row in _with_furthest_before(rows):
        if row.low <= earlier.high:
            shared = _span(row.low, min(row.high, earlier.high))
            yield f"Rows {min(before, number)} and {max(before, number)} overlap at {shared}: such a roll gives both."


def _few(warnings: Iterable[str], kind: str) -> list[str]:
    found = list(warnings)
    if len(found) <= WARNINGS_OF_A_KIND:
        return found
    return [*found[:WARNINGS_OF_A_KIND], f"More {kind} are not listed: {len(found):,} in all."]


def _span(low: int, high: int) -> str:
    return str(low) if low == high else f"{low} to {high}"
