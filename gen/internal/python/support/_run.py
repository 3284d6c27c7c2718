"""The state of one validation."""

from collections.abc import Callable, Iterator, Mapping
from contextvars import ContextVar
from typing import Any
from urllib.parse import unquote

import jsonschema

from ._problems import Problem, either, in_order, past_limit, shown, wrong_type

# A generated schema has {"not": {}} for false, because the library loses the place of what false refuses.
Keywords = dict[str, Any]
Matchers = Mapping[str, Callable[[str], bool]]
"""By the pattern as the contract has it, or by a star and the name of a format."""


class ExplainedError(jsonschema.ValidationError):
    """Carries the problems that one of our keywords found through the library."""

    def __init__(self, problems: list[Problem]) -> None:
        super().__init__("")
        self.problems = problems


class Run:
    """Checks the parts of one value against the parts of one schema."""

    def __init__(self, validator: Any, matchers: Matchers) -> None:
        self.matchers = matchers
        self._validator = validator
        self._known: dict[tuple[int, int], list[Problem]] = {}

    def problems(self, value: object, schema: Keywords | bool) -> list[Problem]:
        """Say why value does not fit schema."""
        # Without this memory, each branch of a recursive union would check the whole value below it again.
        key = id(value), id(schema)
        if key not in self._known:
            found: list[Problem] = []
            for error in self._validator.descend(value, schema):
                found += [problem.below(error.relative_path) for problem in _explain(error)]
            self._known[key] = in_order(found)
        return self._known[key]

    def problems_at(self, step: str | int, holder: Any, schema: Keywords | bool) -> list[Problem]:
        """Say why a member or an item of holder does not fit schema."""
        return [problem.below([step]) for problem in self.problems(holder[step], schema)]

    def target(self, reference: str) -> Keywords:
        """Follow a reference. A generated one leads to the root or to one of its definitions."""
        root: Keywords = self._validator.schema
        name = unquote(reference.removeprefix("#/$defs/")).replace("~1", "/").replace("~0", "~")
        return root if reference == "#" else root["$defs"][name]

    def applied(self, value: object, schema: Keywords) -> list[Keywords]:
        """List schema, and then those inside it that apply to the same value.

        One that fails is listed if that fails the whole, so that its names are not called unknown as well.
        """
        found, seen = [schema], {id(schema)}
        for outer in found:
            for inner in self._applied_by(value, outer):
                if id(inner) not in seen:
                    seen.add(id(inner))
                    found.append(inner)
        return found

    def _applied_by(self, value: object, schema: Keywords) -> Iterator[Keywords]:
        if "$ref" in schema:
            yield self.target(schema["$ref"])
        yield from schema.get("allOf", ())
        for branches in schema.get("anyOf", ()), schema.get("oneOf", ()):
            yield from [branch for branch in branches if not self.problems(value, branch)] or branches
        if "if" in schema:
            outcome = ["else"] if self.problems(value, schema["if"]) else ["if", "then"]
            yield from (schema[keyword] for keyword in outcome if keyword in schema)
        if isinstance(value, dict):
            yield from (inner for name, inner in schema.get("dependentSchemas", {}).items() if name in value)


current: ContextVar[Run] = ContextVar("validation")
"""The library hands no state of ours to a keyword."""


def _explain(error: Any) -> list[Problem]:
    """Word an error. Those of the library quote whole values, in Python's syntax."""
    if isinstance(error, ExplainedError):
        return error.problems
    demand, value = error.validator_value, error.instance
    match error.validator:
        case "type":
            found = shown(value) or ("a list" if isinstance(value, list) else "an object")
            return [wrong_type([demand] if isinstance(demand, str) else demand, found)]
        case "not" if list(demand) == ["required"] and isinstance(value, dict):
            return [Problem("not", f"must not have {either([demand['required']])}")]
        case "not":
            return [Problem("not", "is ruled out by 'not'" if demand else "is not allowed")]
        case "contains":
            return [past_limit("minContains", error.schema.get("minContains", 1), value)]
    return [past_limit(error.validator, demand, value)]
