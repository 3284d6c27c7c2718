"""JSON values as the validator must see them: with exact numbers, and nothing that JSON lacks."""

import json
import math
from collections.abc import Hashable, Mapping
from decimal import Decimal
from typing import Any

Path = tuple[str | int, ...]

_MAX_DIGITS = 1000
_TOO_LARGE = 10**_MAX_DIGITS
_MAX_QUOTED = 80


class NotJSONError(Exception):
    """A part of a value has no JSON form."""

    def __init__(self, rule: str) -> None:
        super().__init__(rule)
        self.path: Path = ()


class WholeFloat(int):
    """A number such as 3.0. The validator marks those that stand where the schema says integer."""

    is_typed_int = False


def exact(value: object) -> Any:
    """Copy a value, with each float as the decimal number that it is written as."""
    if value is None or isinstance(value, str):
        return value
    if isinstance(value, int):
        if abs(value) >= _TOO_LARGE:
            raise NotJSONError(f"has more than the limit of {_MAX_DIGITS} digits")
        return value
    if isinstance(value, float):
        if not math.isfinite(value):
            raise NotJSONError("must be a finite number")
        number = Decimal(float.__repr__(value))
        return WholeFloat(number) if value.is_integer() else number
    if isinstance(value, (list, tuple)):
        return [_exact_part(index, item) for index, item in enumerate(value)]
    if not isinstance(value, dict):
        raise NotJSONError(f"must be a JSON value, but is of type {type(value).__name__}")
    if not all(isinstance(key, str) for key in value):
        raise NotJSONError("must have only strings for keys")
    return {key: _exact_part(key, member) for key, member in value.items()}


def _exact_part(step: str | int, part: object) -> Any:
    try:
        return exact(part)
    except NotJSONError as error:
        error.path = (step, *error.path)
        raise


def exact_number(text: str) -> int | Decimal:
    """Read a schema's number that has a fraction or an exponent."""
    number = Decimal(text)
    return int(number) if number == int(number) else number


def with_ints(value: Any, validated: Any) -> Any:
    """Return value itself, or a copy with an int for each float that its validated copy has marked."""
    if isinstance(validated, WholeFloat):
        return int(value) if validated.is_typed_int else value
    if isinstance(validated, list):
        items = list(map(with_ints, value, validated))
        return value if all(new is old for new, old in zip(items, value, strict=True)) else items
    if isinstance(validated, dict):
        members = {key: with_ints(member, validated[key]) for key, member in value.items()}
        return value if all(members[key] is member for key, member in value.items()) else members
    return value


def identity(value: object) -> Hashable:
    """Return a key that two values share if they are equal in JSON, where true is not 1."""
    if isinstance(value, list):
        return tuple(map(identity, value))
    if isinstance(value, Mapping):
        return frozenset((key, identity(member)) for key, member in value.items())
    return (bool, value) if isinstance(value, bool) else value


def encodable(text: str) -> str:
    """Escape the lone surrogates that JSON can carry and UTF-8 cannot."""
    return text.encode(errors="backslashreplace").decode()


def to_json(value: object) -> str:
    """Write a value on one line."""
    return encodable(json.dumps(value, ensure_ascii=False, separators=(",", ":"), default=float))


def brief(value: object) -> str:
    """Quote a value in a message."""
    text = to_json(value)
    return text if len(text) <= _MAX_QUOTED else text[:_MAX_QUOTED] + "..."
