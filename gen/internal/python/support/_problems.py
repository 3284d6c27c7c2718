"""Why a value does not fit its schema, in words that a model can act on."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from ._values import Path, brief, encodable, to_json

_MAX_PROBLEMS = 10
_MAX_LISTED = 100

_LIMITS = {
    "minimum": "must be at least {}",
    "exclusiveMinimum": "must be more than {}",
    "maximum": "must be at most {}",
    "exclusiveMaximum": "must be less than {}",
    "multipleOf": "must be a multiple of {}",
    "minLength": "must have at least {} character(s)",
    "maxLength": "must have at most {} character(s)",
    "minItems": "must have at least {} item(s)",
    "maxItems": "must have at most {} item(s)",
    "minContains": "must have at least {} item(s) that fit 'contains'",
    "maxContains": "must have at most {} item(s) that fit 'contains'",
    "minProperties": "must have at least {} key(s)",
    "maxProperties": "must have at most {} key(s)",
}


class ValidationError(ValueError):
    """A call or a result breaks the contract. The message is fit for a model."""

    problems: list[str]
    """Each starts with the JSON Pointer of the faulty part. The message has the first ten."""

    def __init__(self, summary: str, problems: Iterable[str] = ()) -> None:
        self.problems = list(problems)
        lines = self.problems[:_MAX_PROBLEMS]
        if rest := len(self.problems) - len(lines):
            lines.append(f"and {rest} more")
        super().__init__("\n- ".join([summary, *lines]))


@dataclass(frozen=True)
class Problem:
    """One reason why a value does not fit."""

    keyword: str
    rule: str
    path: Path = ()
    found: str = ""
    """The faulty part, where showing it helps."""
    allowed: Sequence[Any] = field(default=(), compare=False)
    """The types or the values that would do."""
    is_unreadable: bool = False
    """Set for what breaks a typed reader, as against what a newer server may add."""

    def below(self, steps: Iterable[str | int]) -> "Problem":
        """Return the problem as a value that holds the faulty one has it."""
        return replace(self, path=(*steps, *self.path))

    def __str__(self) -> str:
        pointer = "".join("/" + str(step).replace("~", "~0").replace("/", "~1") for step in self.path)
        found = f", but is {self.found}" if self.found else ""
        return encodable(f"{pointer or '(top level)'}: {self.rule}{found}")


def in_order(problems: Iterable[Problem]) -> list[Problem]:
    """Sort problems by place, and drop repeats."""
    return sorted(set(problems), key=lambda problem: (problem.path, problem.rule))


def listing(values: Sequence[object]) -> str:
    """Quote names or values."""
    rest = len(values) - _MAX_LISTED
    return ", ".join(map(to_json, values[:_MAX_LISTED])) + (f" and {rest} more" if rest > 0 else "")


def either(ways: Iterable[Iterable[str | int]]) -> str:
    """Spell sets of names as in "email or (phone and country)"."""
    groups = [list(map(str, names)) for names in ways]
    return " or ".join(dict.fromkeys(f"({' and '.join(names)})" if names[1:] else names[0] for names in groups))


def past_limit(keyword: str, limit: object, value: object) -> Problem:
    """Word a broken keyword whose value is a number."""
    return Problem(keyword, _LIMITS[keyword].format(limit), found=shown(value))


def wrong_type(names: Sequence[str], found: str) -> Problem:
    """Word a value of none of the named types."""
    rule = "must be of type " + " or ".join(dict.fromkeys(names))
    return Problem("type", rule, found=found, allowed=names, is_unreadable=True)


def not_listed(values: Sequence[object], found: str) -> Problem:
    """Word a value that is not in an enumeration."""
    rule = "must be one of " if len(values) > 1 else "must be "
    return Problem("enum", rule + listing(values) if values else "is not allowed", found=found, allowed=values)


def shown(value: object) -> str:
    """Quote a plain value. The pointer says enough of a list or an object."""
    return "" if isinstance(value, (list, dict)) else brief(value)
