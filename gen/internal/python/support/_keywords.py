"""The jsonschema package, with our keywords where its own would give another verdict, or tell too little."""

from collections.abc import Callable, Iterable
from decimal import Decimal
from fractions import Fraction
from typing import Any

import jsonschema

from ._problems import Problem, either, listing, not_listed, past_limit, shown
from ._run import ExplainedError, Keywords, Run, current
from ._unions import of_union
from ._values import WholeFloat, identity

_Object = dict[str, Any]
_Number = int | Decimal
_Problems = Iterable[Problem]
_Check = Callable[[Run, Any, Any, Keywords], _Problems]

_NOTHING: Keywords = {"not": {}}
_CLASSES: dict[str, type | tuple[type, ...]] = {
    "null": type(None),
    "boolean": bool,
    "integer": int,
    "number": (int, Decimal),
    "string": str,
    "array": list,
    "object": dict,
}


def _has_type(value: object, name: str) -> bool:
    return name == "boolean" if isinstance(value, bool) else isinstance(value, _CLASSES[name])


class _Types(jsonschema.TypeChecker):
    # The library's table is native code, which turns a RecursionError into a panic.
    def is_type(self, instance: object, type: str) -> bool:
        if type == "integer" and isinstance(instance, WholeFloat):
            instance.is_typed_int = True
        return _has_type(instance, type)


def _reference(run: Run, reference: str, value: object, _: Keywords) -> _Problems:
    return run.problems(value, run.target(reference))


def _any_of(run: Run, branches: list[Keywords], value: object, _: Keywords) -> _Problems:
    failures = []
    for branch in branches:
        problems = run.problems(value, branch)
        if not problems:
            return []
        failures.append(problems)
    return of_union(failures)


def _one_of(run: Run, branches: list[Keywords], value: object, schema: Keywords) -> _Problems:
    if problems := _any_of(run, branches, value, schema):
        return problems
    fitting = [branch for branch in branches if not run.problems(value, branch)]
    if len(fitting) == 1:
        return []
    needs = [{name for part in run.applied(value, branch) for name in part.get("required", ())} for branch in fitting]
    common = set.intersection(*needs)
    ways = [sorted(names - common) for names in needs]
    if isinstance(value, dict) and all(ways):
        return [Problem("oneOf", f"must have only one of {either(ways)}")]
    return [Problem("oneOf", "fits more than one alternative of 'oneOf'")]


def _enum(_run: Run, listed: list[object], value: object, _: Keywords) -> _Problems:
    if not any(identity(each) == identity(value) for each in listed if each == value):
        yield not_listed(listed, shown(value))
    elif isinstance(value, WholeFloat):
        value.is_typed_int = True


def _const(run: Run, constant: object, value: object, schema: Keywords) -> _Problems:
    return _enum(run, [constant], value, schema)


def _multiple_of(_run: Run, step: _Number, number: _Number, _: Keywords) -> _Problems:
    if Fraction(number) % Fraction(step):
        yield past_limit("multipleOf", step, number)


def _pattern(run: Run, pattern: str, text: str, _: Keywords) -> _Problems:
    if not run.matchers[pattern](text):
        yield Problem("pattern", f"must match {pattern}", found=shown(text))


def _format(run: Run, starred: str, text: str, _: Keywords) -> _Problems:
    if not run.matchers[starred](text):
        yield Problem("format", f"must have the format {starred[1:]}", found=shown(text))


def _unique_items(_run: Run, _demand: bool, items: list[object], _: Keywords) -> _Problems:
    if len(set(map(identity, items))) < len(items):
        yield Problem("uniqueItems", "must not repeat an item")


def _unevaluated_items(run: Run, rest: Keywords, items: list[object], schema: Keywords) -> _Problems:
    applied = run.applied(items, schema)
    if "items" in schema or any("items" in part or "unevaluatedItems" in part for part in applied[1:]):
        return
    contained = [part["contains"] for part in applied if "contains" in part]
    for index in range(max(len(part.get("prefixItems", ())) for part in applied), len(items)):
        if all(run.problems(items[index], wanted) for wanted in contained):
            yield from run.problems_at(index, items, rest)


def _required(_run: Run, names: list[str], members: _Object, _: Keywords) -> _Problems:
    missing = Problem("required", "is required but missing", is_unreadable=True)
    return [missing.below([name]) for name in names if name not in members]


def _dependent_required(_run: Run, needs: dict[str, list[str]], members: _Object, _: Keywords) -> _Problems:
    for given in needs.keys() & members.keys():
        missing = Problem("required", f"is required with {given} but missing")
        yield from (missing.below([name]) for name in needs[given] if name not in members)


def _property_names(run: Run, names: Keywords, members: _Object, _: Keywords) -> _Problems:
    for key in members:
        for problem in run.problems(key, names):
            yield Problem("propertyNames", f"the name {problem.rule}", (key,))


def _pattern_properties(run: Run, by_pattern: dict[str, Keywords], members: _Object, _: Keywords) -> _Problems:
    for pattern, schema in by_pattern.items():
        for key in filter(run.matchers[pattern], members):
            yield from run.problems_at(key, members, schema)


def _additional_properties(run: Run, rest: Keywords | bool, members: _Object, schema: Keywords) -> _Problems:
    return _undeclared(run, rest, members, [schema])


def _unevaluated_properties(run: Run, rest: Keywords | bool, members: _Object, schema: Keywords) -> _Problems:
    applied = run.applied(members, schema)
    is_covered = any("additionalProperties" in part or "unevaluatedProperties" in part for part in applied[1:])
    return [] if is_covered or "additionalProperties" in schema else _undeclared(run, rest, members, applied)


def _undeclared(run: Run, rest: Keywords | bool, members: _Object, schemas: list[Keywords]) -> _Problems:
    declared = {name: part for schema in schemas for name, part in schema.get("properties", {}).items()}
    patterns = [pattern for schema in schemas for pattern in schema.get("patternProperties", ())]
    others = [key for key in members if key not in declared and not any(run.matchers[each](key) for each in patterns)]
    if not others or rest != _NOTHING:
        return [problem for key in others for problem in run.problems_at(key, members, rest)]
    names = listing(sorted(name for name, part in declared.items() if part != _NOTHING))
    accepted = " and ".join(filter(None, [names, *(f"those that match {pattern}" for pattern in patterns)]))
    rule = f"is unknown; the accepted names are {accepted}" if accepted else "is unknown; no name is accepted"
    return [Problem("unknown", rule, (key,)) for key in others]


def _keyword(check: _Check, governs: str = "") -> Callable[[object, object, object, Keywords], list[ExplainedError]]:
    def apply(_validator: object, demand: object, value: object, schema: Keywords) -> list[ExplainedError]:
        if governs and not _has_type(value, governs):
            return []
        problems = list(check(current.get(), demand, value, schema))
        return [ExplainedError(problems)] if problems else []

    return apply


_extend: Callable[..., Any] = jsonschema.validators.extend
Validator = _extend(
    jsonschema.Draft202012Validator,
    {
        "$ref": _keyword(_reference),
        "anyOf": _keyword(_any_of),
        "oneOf": _keyword(_one_of),
        "enum": _keyword(_enum),
        "const": _keyword(_const),
        "multipleOf": _keyword(_multiple_of, "number"),
        "pattern": _keyword(_pattern, "string"),
        "x-format": _keyword(_format, "string"),
        "uniqueItems": _keyword(_unique_items, "array"),
        "unevaluatedItems": _keyword(_unevaluated_items, "array"),
        "required": _keyword(_required, "object"),
        "dependentRequired": _keyword(_dependent_required, "object"),
        "propertyNames": _keyword(_property_names, "object"),
        "patternProperties": _keyword(_pattern_properties, "object"),
        "additionalProperties": _keyword(_additional_properties, "object"),
        "unevaluatedProperties": _keyword(_unevaluated_properties, "object"),
    },
    type_checker=_Types(),
)
