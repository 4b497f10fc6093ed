"""Describes a table to Home Assistant, by MQTT discovery."""

from importlib.metadata import version
from typing import Any

from edge.events import KINDS

BIRTH = "homeassistant/status"

_SENSORS = {
    "status": ("Status", "value_json.status"),
    "fen": ("Position", "value_json.game.fen if value_json.game else None"),
    "last_move": ("Last move", "value_json.game.last_move if value_json.game else None"),
    "turn": ("Turn", "value_json.game.turn if value_json.game else None"),
    "result": ("Result", "value_json.game.result if value_json.game else None"),
    "roll": ("Roll", "value_json.roll.total if 'roll' in value_json else None"),
    "town_scores": (
        "Town scores",
        "value_json.get('towns', []) | join(', ', 'score') | replace('None', '?') or None",
    ),
}
_IS_TROUBLED = "value_json.problems or value_json.status in ('no_camera', 'no_board', 'unsure')"


def discovery(table: str, root: str, takes_commands: bool) -> tuple[str, dict[str, Any]]:
    """The topic and the device's config."""
    state = {"state_topic": f"{root}/state"}
    parts: dict[str, dict[str, Any]] = {
        key: {"platform": "sensor", "name": name, "value_template": f"{{{{ {value} }}}}", **state}
        for key, (name, value) in _SENSORS.items()
    }
    parts["problem"] = {
        "platform": "binary_sensor",
        "name": "Problem",
        "device_class": "problem",
        "value_template": f"{{{{ 'ON' if {_IS_TROUBLED} else 'OFF' }}}}",
        "json_attributes_topic": f"{root}/state",
        "json_attributes_template": (
            "{{ {'message': value_json.message, 'problems': value_json.problems} | tojson }}"
        ),
        **state,
    }
    parts["event"] = {
        "platform": "event",
        "name": "Event",
        "state_topic": f"{root}/event",
        "event_types": list(KINDS),
    }
    if takes_commands:
        parts["new_game"] = {
            "platform": "button",
            "name": "New game",
            "command_topic": f"{root}/request/new_game",
            "payload_press": "{}",
        }
    name = f"tablesight_{table}"
    return f"homeassistant/device/{name}/config", {
        "device": {"identifiers": [name], "name": f"Tablesight {table}"},
        "origin": {"name": "Tablesight", "sw_version": version("tablesight")},
        "availability_topic": f"{root}/availability",
        "qos": 1,
        "components": {key: {**part, "unique_id": f"{name}_{key}"} for key, part in parts.items()},
    }
