import json
import random
from pathlib import Path

from benchmarks.dice import start_with_d20
from roundkeeper.dice import Stream, parse
from roundkeeper.refusals import InvalidInput
from tests.dice.formulas import Generator


def test_avrae_totals_agree_with_the_d20_package_on_the_same_faces():
    generator = Generator(random.Random(20), "avrae", sides=(2, 3, 4, 6, 8, 20, "%"))
    stream, rolls = Stream("d20"), []
    while len(rolls) < 4000:
        text = generator.formula()
        try:
            rolls.append(parse(text, "avrae").roll(stream))
        except InvalidInput as refusal:
            assert "divides by zero" in refusal.detail or "never finish" in refusal.detail, text
    asked = json.dumps([[rolled.formula.text, rolled.faces] for rolled in rolls])
    with start_with_d20(str(Path(__file__).with_name("d20_peer.py"))) as d20:
        answers = json.loads(d20.communicate(asked)[0])
    # Each answer is the total, and the number of faces that d20 left unused.
    differing = [(r.text, answer) for r, answer in zip(rolls, answers, strict=True) if answer != [r.total, 0]]
    assert differing == []
