import pytest

from edge.cli.flags import parse


def test_flags_may_stand_between_photos():
    options = parse(["read", "a.jpg", "--json", "b.jpg"])
    assert (options.command, options.photos, options.json) == ("read", ["a.jpg", "b.jpg"], True)
    assert parse(["read", "--", "-a.jpg"]).photos == ["-a.jpg"]


@pytest.mark.parametrize(
    ("line", "advice"),
    [
        ("", "turn a recording into PGN"),
        ("--game cards read a.jpg", "give a command before --game"),
        ("learn --fen 4k3/8/8/8/8/8/8/4RK2", "if Black is to move"),
    ],
)
def test_a_slip_gets_advice(line, advice, capsys):
    with pytest.raises(SystemExit, match="2"):
        parse(line.split())
    assert advice in capsys.readouterr().err
