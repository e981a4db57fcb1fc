import json
import re
import subprocess
import sys

import pytest

from roundkeeper.refusals import InvalidInput
from tests.cli.terminal import run


def test_a_seeded_roll_shows_every_die():
    assert run("roll", "4d6kh3", "--seed", "42") == "4d6kh3 (3 dropped, 3, 3, 6) = 12\n"


def test_as_json_a_roll_has_its_faces_and_where_the_stream_goes_on():
    rolled = json.loads(run("roll", "4d6kh3", "--seed", "42", "--json"))
    assert (rolled["total"], rolled["faces"], rolled["seed"], rolled["position"]) == (12, [3, 3, 3, 6], "42", 4)


def test_two_rolls_with_no_seed_differ():
    assert run("roll", "20d100") != run("roll", "20d100")


def test_the_dialect_decides_what_a_formula_means():
    assert run("roll", "4d6>4", "--seed", "42", "--dialect", "roll20").endswith("= 1\n")
    with pytest.raises(InvalidInput, match="avrae"):
        run("roll", "d6", "--dialect", "fantasy")


def test_a_label_stays_text():
    assert "[red]" in run("roll", "1d6[red] # \x1b[2J")
    assert "\x1b" not in run("roll", "1d6[red] # \x1b[2J") + run("odds", "1d6[red] # \x1b[2J")


@pytest.mark.parametrize("command", ["roll", "odds"])
def test_a_bad_formula_is_refused(command):
    with pytest.raises(InvalidInput):
        run(command, "2d6 +")


def test_odds_draw_each_total_with_its_chance_and_the_chance_of_at_least_that():
    drawn = run("odds", "2d6")
    assert drawn.startswith("2d6: mean 7\n")
    assert re.search(r" 7 +16\.67% +58\.33% +█{40}", drawn)
    assert re.search(r"12 +2\.78% +2\.78% +█{6}▋", drawn)


def test_a_wide_or_endless_distribution_fits_and_says_what_it_leaves_out():
    assert re.search(r"991 to 1000 +1\.00%", run("odds", "d1000"))
    exploding = run("odds", "d6x")
    assert re.search(r"1 +16\.67% +100\.00%.*\n.*\n +3 +16\.67% +66\.67%", exploding)
    assert "are not drawn" in exploding and "cut off" in exploding


def test_rolling_loads_none_of_the_server():
    script = "import sys; from roundkeeper.cli.roll import roll; roll('d6'); print(*sys.modules)"
    loaded = set(subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout.split())
    assert "roundkeeper.dice" in loaded
    assert not loaded & {"fastapi", "strawberry", "sqlalchemy", "redis", "icepool"}
