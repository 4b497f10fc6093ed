"""The settings, from one TOML file. Flags override it, and the environment may hold secrets."""

import os
import tomllib
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Annotated

from edge import values
from edge.capture.settings import CameraSettings, is_live
from edge.errors import UsageError
from edge.events import GameName
from edge.games.blackjack.settings import BlackjackSettings
from edge.games.tiny_towns.settings import TownSettings
from edge.hub.settings import HubSettings
from edge.identity import default_table_id
from edge.lichess.settings import LichessSettings
from edge.links.settings import DgtSettings, SerialSettings, SpeechSettings
from edge.match.settings import PlaySettings
from edge.public.settings import WebhookSettings
from edge.shapes import build, secret
from edge.web.settings import WebSettings
from firmware_bridge.robot.settings import RobotSettings

INSTALLED = Path("/etc/tablesight/config.toml")
MAX_BYTES = 100_000


@dataclass(frozen=True)
class MqttSettings:
    url: Annotated[str, values.broker] | None = None
    username: str = ""
    password: str = secret("TABLESIGHT_MQTT_PASSWORD")
    ca_file: Path | None = None
    cert_file: Path | None = None
    key_file: Path | None = None
    prefix: Annotated[str, values.topic] = "tablesight"
    commands: bool = False
    home_assistant: bool = False


@dataclass(frozen=True)
class Config:
    source: str = field(default="picamera", repr=False)  # a URL may hold a password
    game: GameName = "chess"
    table: Annotated[str, values.name] = field(default_factory=default_table_id)
    data_dir: Path | None = None
    corners: Annotated[tuple[float, ...], values.outline] | None = None
    fps: Annotated[float, values.fps] | None = None
    tournament: bool = False
    delay: Annotated[float, values.between(0, 3600)] = 0  # seconds, for every public output
    keep_frames: Annotated[int, values.between(0, 2000)] = 0
    camera: CameraSettings = field(default_factory=CameraSettings)
    web: WebSettings = field(default_factory=WebSettings)
    mqtt: MqttSettings = field(default_factory=MqttSettings)
    lichess: LichessSettings = field(default_factory=LichessSettings)
    webhook: WebhookSettings = field(default_factory=WebhookSettings)
    blackjack: BlackjackSettings = field(default_factory=BlackjackSettings)
    tiny_towns: TownSettings = field(default_factory=TownSettings)
    play: PlaySettings = field(default_factory=PlaySettings)
    robot: RobotSettings = field(default_factory=RobotSettings)
    dgt: DgtSettings = field(default_factory=DgtSettings)
    serial: SerialSettings = field(default_factory=SerialSettings)
    speech: SpeechSettings = field(default_factory=SpeechSettings)
    hub: HubSettings = field(default_factory=HubSettings)

    def __post_init__(self) -> None:
        if self.robot.driver == "mqtt" and not self.mqtt.url:
            raise ValueError('robot.driver = "mqtt" needs url under [mqtt]')
        if self.game != "chess" and self.needs_chess:
            raise ValueError(f"an opponent, a robot and a DGT port are for chess, not {self.game}")
        if corners := self.corners_for("chess"):
            values.corners(corners)

    def corners_for(self, game: GameName) -> tuple[float, ...] | None:
        """A town's corners are not a chess board's, whichever game is chosen later."""
        return self.corners if (game == "tiny-towns") == (self.game == "tiny-towns") else None

    @property
    def needs_chess(self) -> bool:
        return any((self.play.opponent, self.robot.driver, self.dgt.port, self.dgt.clock_port))

    @property
    def has_secrets(self) -> bool:
        webhook = self.webhook.url or self.webhook.signing_key
        return any((self.mqtt.password, self.lichess.token, self.web.token, webhook))

    @property
    def folder(self) -> Path:
        """Where the journal, the games and the calibration are kept."""
        home = os.environ.get("XDG_DATA_HOME") or Path.home() / ".local" / "share"
        return self.data_dir or Path(home, "tablesight")


def load(path: Path) -> Config:
    try:
        with path.open(encoding="utf-8-sig") as file:
            text = file.read(MAX_BYTES + 1)
        if len(text) > MAX_BYTES:
            raise ValueError(f"a config file holds at most {MAX_BYTES // 1000} kB")
        config = build(Config, tomllib.loads(text), path.parent)
    except OSError as error:
        hint = "; try sudo" if isinstance(error, PermissionError) else ""
        raise UsageError(f"{path}: {error.strerror}{hint}") from error
    except UnicodeError as error:
        raise UsageError(f"{path}: save the file as UTF-8") from error
    except (ValueError, RecursionError) as error:
        raise UsageError(f"{path}: {error}") from error
    if is_live(config.source):
        return config
    return replace(config, source=str(path.parent / config.source))
