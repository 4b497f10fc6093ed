from contextlib import closing

from firmware_bridge.lines import Channel
from firmware_bridge.port import Port


def test_a_device_that_comes_late_gets_every_event_and_gives_commands(bench, tmp_path):
    path, heard = tmp_path / "events", []
    with bench(f'[serial]\nport = "{path}"\ncommands = true') as table:
        table.wait(1)
        table.plays("e4 e5")
        with closing(Port(path, 115200)) as port:
            device = Channel(port)

            def hears(*start):
                def is_heard():
                    heard.extend(device.poll(0.01))
                    return tuple(start) in [tuple(words[: len(start)]) for words in heard]

                table.until(is_heard)

            hears("move", "ply=2", "uci=e7e5", "san=e5")
            device.send(1, ["players", "white=Zoë $*", 'round="3"'])
            hears("response", "name=players", "status=ok")
            assert table.game.tags == {"White": "Zoë $*", "Round": "3"}
            device.send(2, ["take_back", "plies=9"])
            hears(
                "response", "name=take_back", "status=error", "error=cannot take back 9 of 2 plies"
            )
            hears("tags")
        events = [words[0] for words in heard if words[0] != "response"]
        assert events == [entry.event.event_type for entry in table.entries][: len(events)]


def test_commands_are_off_unless_enabled(bench, tmp_path):
    path, heard = tmp_path / "events", []
    with bench(f'[serial]\nport = "{path}"') as table, closing(Port(path, 115200)) as port:
        device = Channel(port)
        device.send(1, ["new_game"])
        table.until(lambda: heard.extend(device.poll(0.01)) or "commands are off" in str(heard))
        assert not table.told("command")
