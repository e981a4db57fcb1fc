import json
from pathlib import Path

import pytest

from tests.dice.formulas import roll

CASES = json.loads((Path(__file__).parents[1] / "cases/notation.json").read_text(encoding="utf-8"))


@pytest.mark.parametrize("case", CASES, ids=lambda case: f"{case['dialect']} {case['formula']}")
def test_every_published_case_gives_its_total(case):
    result = roll(case["formula"], case["faces"], case["dialect"], case.get("data")).result()
    assert (result.total, result.faces) == (case["total"], case["faces"])


@pytest.mark.parametrize("dialect", ["foundry", "roll20", "avrae"])
@pytest.mark.parametrize(
    ("text", "faces", "total"),
    [
        ("D20", [7], 7),
        ("2D6 + 3", [1, 2], 6),
        ("1d6\u00a0−\u00a01", [4], 3),
        ("1d6 × 2", [4], 8),
        ("/r 1d20", [7], 7),
        ("!r 1d20", [7], 7),
        ("/roll 1d20 # a comment + 5", [7], 7),
        ("[[1d6]]", [4], 4),
        ("[[1d6]]+[[1d4]]", [4, 1], 5),
        ("[[1d6[fire]]]", [4], 4),
        ("0d6", [], 0),
        ("-1d6+10", [4], 6),
        ("2+3*1d4", [2], 8),
        ("(1d4-3)d6", [1], 0),
        ("d100swap", [30], 3),
        ("d100swap", [100], 100),
    ],
)
def test_these_work_as_typed_in_every_dialect(dialect, text, faces, total):
    assert roll(text, faces, dialect).total == total


@pytest.mark.parametrize(
    ("dialect", "text", "faces", "total"),
    [
        ("foundry", "3d6r2<3", [1, 2, 1, 5, 6], 12),
        ("foundry", "3d6x2>=5", [5, 6, 5, 6, 6], 28),
        ("foundry", "3d6cs", [6, 5, 6], 2),
        ("foundry", "3d6cf", [1, 5, 6], 1),
        ("foundry", "3d6odd", [1, 5, 6], 2),
        ("foundry", "3d6df", [1, 5, 6], 10),
        ("foundry", "3d6cs>4df", [2, 5, 6], 1),
        ("foundry", "3d6sf<3", [2, 5, 6], 9),
        ("foundry", "2d6ms<10", [2, 5], 3),
        ("foundry", "2d6max4", [2, 5], 6),
        ("foundry", "4d6dh1dl1", [2, 5, 6, 1], 7),
        ("foundry", "{1d6,1d8,4}cs>3", [2, 5], 2),
        ("foundry", "(1d4)d6", [2, 3, 4], 7),
        ("foundry", "2d6cs>(1+2)", [3, 4], 1),
        ("foundry", "round(1d6/2)+round(-2.5)", [5], 1),
        ("foundry", "ceil(1d6/4)+abs(-2)+min(3,4)", [5], 7),
        ("foundry", "-7%3", [], -1),
        ("roll20", "2d6!!kh1", [6, 5, 6, 1], 13),
        ("roll20", "2d6kh1!", [6, 5, 3], 6),
        ("roll20", "1d6r1r2", [2, 1, 2, 4], 4),
        ("roll20", "4d6>5f1", [5, 6, 1, 3], 1),
        ("roll20", "4d6<2", [2, 6, 1, 3], 2),
        ("roll20", "{3d6+1}>5", [4, 3, 6], 2),
        ("roll20", "{1d6+1,1d8}>5", [4, 3], 1),
        ("roll20", "2**1d4", [3], 8),
        ("avrae", "3d6ra6", [6, 6, 1, 6], 19),
        ("avrae", "4d6kh1kl1", [2, 5, 3, 4], 7),
        ("avrae", "-1d6/2", [5], -2),
        ("avrae", "-7%3", [], 2),
        ("avrae", "1d20+2 to hit the ogre", [5], 7),
    ],
)
def test_each_dialect_has_its_own_meanings(dialect, text, faces, total):
    assert roll(text, faces, dialect).total == total


def test_values_come_from_the_data():
    data = {"level": 2, "mods": [{"str": "3"}], "sneak-attack": 1}
    assert roll("(@level)d6cs>@mods.0.str+@sneak-attack-1d4", [3, 4, 1], data=data).total == 1
    assert [roll("@level", [], data={"level": level}).total for level in (1, 2)] == [1, 2]


@pytest.mark.parametrize(
    ("dialect", "text", "faces", "warning"),
    [
        ("foundry", "1d6+@absent", [1], "@absent is not in the data"),
        ("foundry", "(1d4-3)d6", [1], "came to -2, so 0 dice"),
        ("foundry", "(1d4/2)d6", [3, 1], "came to 1.5, so 1 dice"),
        ("foundry", "1d6cs>4x", [1], "worth their face"),
        ("avrae", "4d6 kh3", [1, 2, 3, 4], "is a comment"),
    ],
)
def test_a_likely_slip_is_a_warning(dialect, text, faces, warning):
    [found] = roll(text, faces, dialect).result().warnings
    assert warning in found


def test_the_result_says_what_happened_to_every_die():
    result = roll("3d6r1xkh3[fire] + 2 # Burn", [1, 6, 2, 4, 3]).result()
    [term] = result.terms
    assert (result.total, result.comment, term.label, term.sides, term.total) == (15, "Burn", "fire", 6, 13)
    assert result.text == "3d6r1xkh3 (1 rerolled, 6 exploded, 2 dropped, 4, 3) [fire] + 2 = 15"
    flags = ("kept", "dropped", "rerolled", "exploded", "success", "failure")
    assert [(die.face, die.counts_for, *(flag for flag in flags if getattr(die, flag))) for die in term.dice] == [
        (1, 0, "rerolled"),
        (6, 6, "kept", "exploded"),
        (2, 0, "dropped"),
        (4, 4, "kept"),
        (3, 3, "kept"),
    ]


def test_successes_and_failures_are_marked():
    dice = roll("3d6>5f1", [6, 1, 3], "roll20").result().terms[0].dice
    assert [(die.counts_for, die.success, die.failure) for die in dice] == [
        (1, True, False),
        (-1, False, True),
        (0, False, False),
    ]


@pytest.mark.parametrize(("dialect", "kept"), [("foundry", [False, True]), ("avrae", [True, False])])
def test_tied_dice_are_dropped_as_each_tool_drops_them(dialect, kept):
    assert [die.kept for die in roll("2d6kh1", [4, 4], dialect).result().terms[0].dice] == kept


def test_the_dice_of_a_dropped_pool_member_are_dropped():
    terms = roll("{2d6,1d8}kh", [1, 2, 8]).result().terms
    assert [(term.total, [die.dropped for die in term.dice]) for term in terms] == [(0, [True, True]), (8, [False])]


@pytest.mark.parametrize(("text", "face", "after"), [("UD6", 3, 6), ("UD6", 2, 4), ("ud20", 1, 12), ("UD4", 1, 0)])
def test_a_usage_die_steps_down_on_a_one_or_two(text, face, after):
    assert roll(text, [face]).result().terms[0].usage_die == after
