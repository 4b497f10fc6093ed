import json

import pytest

from edge.links.speech import spoken


@pytest.mark.parametrize(
    ("san", "words"),
    [
        ("Nbxa4+", "knight B takes A4 check"),
        ("O-O-O", "long castles"),
        ("b8=Q#", "B8 promotes to queen checkmate"),
    ],
)
def test_moves_in_words(san, words):
    assert spoken(san) == words


def test_the_opponents_move_and_a_lost_camera_are_spoken(bench, program, tmp_path):
    said, sound = tmp_path / "said", tmp_path / "said.wav"
    said.touch()
    command = ["sh", "-c", f"tee -a {said} | {program('espeak-ng')} --stdin -w {sound}"]
    settings = f'[speech]\nsay = "opponent"\ncommand = {json.dumps(command)}\n'
    with bench(settings + '[play]\nopponent = "remote"') as table:
        table.wait(1)
        table.plays("e4")
        table.command("opponent_move", move="Nf6")
        table.until(lambda: "knight F6" in said.read_text())
        table.camera = lambda: None
        table.until(lambda: "camera is gone" in said.read_text())
        assert said.read_text().splitlines() == ["New game.", "knight F6", "The camera is gone."]
        assert not table.log.state.problems
    assert sound.stat().st_size > 10_000


def test_a_missing_voice_is_reported(bench):
    with bench('[speech]\nsay = "all"\ncommand = ["no-such-voice"]') as table:
        table.until(lambda: "Cannot run no-such-voice" in table.says("speech"))
