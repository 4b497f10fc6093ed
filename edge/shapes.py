"""Builds dataclasses from TOML or JSON, and names whatever is unknown, missing or wrong."""

import json
import os
from collections.abc import Iterable, Iterator
from dataclasses import MISSING, field, fields, is_dataclass
from difflib import get_close_matches
from math import isfinite
from pathlib import Path
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union, cast, get_args, get_origin

_PLAIN = {bool: "true or false", int: "a whole number", float: "a number", str: "text in quotes"}


def build[T](kind: type[T], value: object, folder: Path = Path()) -> T:
    """Raises ValueError. Paths count from `folder`. `Annotated[X, check]` calls the check."""
    return cast(T, _Builder(kind, folder).build(kind, value, ""))


def json_object(text: bytes | bytearray) -> dict[str, Any] | None:
    """None for anything else, however malformed."""
    try:
        return body if isinstance(body := json.loads(text), dict) else None
    except (ValueError, RecursionError):
        return None


def secret(variable: str) -> str:
    """A field that the environment may fill, and that no `repr` or bundle shows."""
    return field(default_factory=lambda: os.environ.get(variable, "").strip(), repr=False)


def nearest(word: object, choices: Iterable[str]) -> str:
    """The end of a complaint about the word."""
    choices = list(choices)
    close = get_close_matches(str(word).lower(), choices, n=1)
    return f"did you mean {close[0]}?" if close else f"use one of: {', '.join(choices)}"


class _Builder:
    def __init__(self, root: Any, folder: Path) -> None:
        self._root, self._folder = root, folder

    def build(self, kind: Any, value: Any, name: str) -> Any:
        origin, parts = get_origin(kind), get_args(kind)
        if origin in (Union, UnionType):
            (inner,) = (part for part in parts if part is not NoneType)
            return None if value is None else self.build(inner, value, name)
        if origin is Annotated:
            return _checked(self.build(parts[0], value, name), parts[1], name)
        if origin is Literal:
            if value not in parts:
                raise ValueError(f"{name} cannot be {value!r}; {nearest(value, map(str, parts))}")
            return value
        if origin is tuple:
            return self._tuple(parts, value, name)
        if origin is dict or is_dataclass(kind):
            if not isinstance(value, dict):
                raise ValueError(f"{name or 'it'} must be a table of keys and values")
            if is_dataclass(kind):
                return self._record(kind, value, name and f"{name}.")
            return {key: self.build(parts[1], each, f"{name}.{key}") for key, each in value.items()}
        if kind is Path:
            return self._folder / Path(_plain(str, value, name)).expanduser()
        return _plain(kind, value, name)

    def _tuple(self, parts: tuple[Any, ...], value: Any, name: str) -> tuple[Any, ...]:
        is_open = parts[-1] is Ellipsis
        if not isinstance(value, list | tuple) or not (is_open or len(value) == len(parts)):
            raise ValueError(f"{name} must be a list" + ("" if is_open else f" of {len(parts)}"))
        return tuple(
            self.build(parts[0 if is_open else at], each, f"{name}[{at}]")
            for at, each in enumerate(value)
        )

    def _record(self, kind: Any, table: dict[str, Any], prefix: str) -> Any:
        known = {each.name: each for each in fields(kind)}
        for key in table:
            if key not in known:
                raise ValueError(f"unknown key {prefix}{key}; {self._hint(key, known)}")
        for key, each in known.items():
            if key not in table and each.default is each.default_factory is MISSING:
                raise ValueError(f"{prefix}{key} is missing")
        values = {key: self.build(known[key].type, table[key], prefix + key) for key in table}
        try:
            return kind(**values)
        except ValueError as error:
            raise ValueError(f"{prefix}{error}") from error

    def _hint(self, key: str, known: Iterable[str]) -> str:
        homes = [home for home, name in _keys(self._root, "") if name == key]
        if len(homes) == 1:
            return f"it belongs {f'under [{homes[0]}]' if homes[0] else 'above the first [table]'}"
        return nearest(key, known)


def _keys(kind: Any, home: str) -> Iterator[tuple[str, str]]:
    for each in fields(kind):
        yield home, each.name
        if is_dataclass(each.type):
            yield from _keys(each.type, f"{home}.{each.name}".lstrip("."))


def _plain(kind: Any, value: Any, name: str) -> Any:
    """A wrong value is not quoted, since it may be a secret."""
    if kind is float and type(value) is int and abs(value) < 1e18:
        return float(value)
    if type(value) is not kind or (kind is float and not isfinite(value)):
        raise ValueError(f"{name} must be {_PLAIN[kind]}")
    return value


def _checked(value: Any, check: Any, name: str) -> Any:
    try:
        check(value)
    except ValueError as error:
        raise ValueError(f"{name}: {error}") from error
    return value
