import pytest

from edge.hub.arbiter import Arbiter
from edge.hub.delay import Delay
from edge.hub.director import Director
from edge.hub.hall import Hall
from edge.hub.store import Store
from tests.support import main_line, pgn_games


class Room:
    """The hub's parts with no broker, to hand messages to."""

    def __init__(self, folder, pairings="", delay=0, is_open=True):
        self.folder, self.file, self.delay, self.is_open = folder, None, delay, is_open
        if pairings:
            self.file = folder / "pairings.csv"
            self.file.write_text(pairings)
        self.restart()

    def restart(self):
        self.store = Store(self.folder / "hub.sqlite")
        delay = Delay(self.store, self.delay, None)
        self.hall, self.gallery = Hall(self.store, delay), delay.showcase
        director = Director(self.hall, self.file, self.folder / "rounds", can_push=False)
        director.begin(None, self.is_open)
        self.desk = Arbiter(self.hall, director, self)

    def send(self, *_):
        """In place of the broker."""

    def hear(self, table, *events):
        for event in events:
            self.hall.take_event(table.name, event)
        self.hall.tick()

    def hear_state(self, table, state=None):
        self.hall.take_state(table.name, state or table.state())
        self.hall.tick()

    def play(self, table, moves):
        self.hear(table, table.start(), *map(table.move, moves.split()))

    def order(self, line):
        return self.desk.order(line).result()

    def games(self):
        self.hall.tick()
        return pgn_games(self.gallery.pgn())

    def lines(self):
        return [main_line(game) for game in self.games()]

    def tags(self, *names):
        return [tuple(game.headers[name] for name in names) for game in self.games()]

    def needs(self, table):
        (row,) = (row for row in self.desk.tables() if row["table"] == table.name)
        return " ".join(row["needs_arbiter"])


@pytest.fixture
def room_with(tmp_path):
    return lambda *pairings, **options: Room(tmp_path, *pairings, **options)


@pytest.fixture
def room(room_with):
    return room_with()
