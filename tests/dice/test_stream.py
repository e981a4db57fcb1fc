import json
import re
import subprocess
import sys
from pathlib import Path

import pytest

from roundkeeper.dice import Die, Stream, Supplied, parse
from roundkeeper.refusals import InvalidInput

ROOT = Path(__file__).parents[2]
VECTORS = json.loads((ROOT / "tests/cases/dice-vectors.json").read_text(encoding="utf-8"))


def manual_snippet():
    return re.search(r"```python\n(.*?)```", (ROOT / "docs/dice.md").read_text(encoding="utf-8"), re.DOTALL)[1]


@pytest.mark.parametrize("vector", VECTORS)
def test_the_stream_gives_the_published_faces_at_once_or_one_by_one(vector):
    die, expected = Die(vector["sides"]), (vector["faces"], vector["nextPosition"])
    stream = Stream(vector["seed"], vector["position"])
    assert (stream.draw(die, len(vector["faces"])), stream.position) == expected
    faces, position = [], vector["position"]
    for _ in vector["faces"]:
        resumed = Stream(vector["seed"], position)
        faces += resumed.draw(die, 1)
        position = resumed.position
    assert (faces, position) == expected


@pytest.mark.parametrize(
    ("dialect", "text", "sides", "shown"),
    [
        ("foundry", "20dF", 3, lambda face: face - 2),
        ("foundry", "20dc", 2, lambda face: face - 1),
        ("foundry", "20d%", 100, lambda face: face),
        ("avrae", "20d%", 10, lambda face: (face - 1) * 10),
    ],
)
def test_special_dice_are_plain_dice_renumbered(dialect, text, sides, shown):
    assert parse(text, dialect).roll(Stream("42")).faces == list(map(shown, Stream("42").draw(Die(sides), 20)))


def test_the_manuals_snippet_prints_what_it_says_with_the_standard_library_alone():
    snippet = manual_snippet()
    printed = subprocess.run([sys.executable, "-IS", "-c", snippet], capture_output=True, text=True, check=True).stdout
    stream = Stream("42")
    assert printed.strip() == snippet.rpartition("# ")[2].strip()
    assert printed.strip() == str((parse("4d6kh3").roll(stream).faces, stream.position))


def test_the_manuals_snippet_gives_every_published_vector():
    names = {}
    exec(manual_snippet(), names)
    for vector in VECTORS:
        found = names["roll"](vector["seed"], vector["position"], vector["sides"], len(vector["faces"]))
        assert found == (vector["faces"], vector["nextPosition"])


def test_supplied_faces_come_first_and_do_not_move_the_stream():
    stream = Stream("42")
    assert (parse("1d20+3d6").roll(Supplied([20, 6], stream)).faces, stream.position) == ([20, 6, 3, 3], 2)


def test_supplied_faces_that_are_left_over_can_be_seen():
    supplied = Supplied([1, 2, 3])
    assert (parse("2d6").roll(supplied).total, supplied.unused) == (3, [3])


@pytest.mark.parametrize(
    ("dialect", "text", "faces", "pointer", "cause"),
    [
        ("foundry", "1d20+1d6", [7, 7], "/faces/1", "1 to 6"),
        ("foundry", "1d6", [0], "/faces/0", "1 to 6"),
        ("foundry", "1dF", [2], "/faces/0", "-1 to 1"),
        ("avrae", "d%", [15], "/faces/0", "in steps of 10"),
        ("foundry", "1d6x", [6], "/faces", "more faces"),
    ],
)
def test_wrong_or_missing_faces_are_refused_by_their_place(dialect, text, faces, pointer, cause):
    with pytest.raises(InvalidInput, match=cause) as refusal:
        parse(text, dialect).roll(Supplied(faces))
    assert refusal.value.pointer == pointer
