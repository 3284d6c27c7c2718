import json
import typing
from pathlib import Path
from typing import Any

import labelled
import odd
import pytest
import strict
import trains
from typing_extensions import is_typeddict

CALLS = [json.loads(line) for line in Path("values.jsonl").read_text(encoding="utf-8").splitlines()]


def problems(package: Any, tool: str, args: object) -> list[str]:
    try:
        package.validate_args(tool, args)
    except package.ValidationError as error:
        return list(error.problems)
    return []


@pytest.mark.parametrize("call", CALLS, ids=lambda call: call["args"][:60])
def test_labelled_calls(call: dict[str, Any]) -> None:
    args = json.loads(call["args"])
    if call["valid"]:
        assert labelled.validate_args(call["tool"], args) == json.loads(call["args"])
    else:
        with pytest.raises(ValueError, match=f"^invalid arguments for {call['tool']}:\n- "):
            labelled.validate_args(call["tool"], args)


@pytest.mark.parametrize(
    ("args", "want"),
    [
        ({"seats": 10}, "/seats: must be at most 9, but is 10"),
        ({"seats": True}, "/seats: must be of type integer, but is true"),
        ({"day": "2023-02-29"}, '/day: must have the format date, but is "2023-02-29"'),
        ({"token": "x"}, "/token: is not allowed"),
        ({"near": [1, 2, 3]}, "/near/2: is not allowed"),
        ({"a/b": 1}, '/a~1b: is unknown; the accepted names are "day", "from", "near", "note", "seats", "to", "where"'),
        ({"where": {"op": "is"}}, "/where/name: is required but missing"),
        ({"where": {"op": "not"}}, '/where/op: must be one of "all", "any", "is", but is "not"'),
        ({"where": []}, "/where: must be of type object, but is a list"),
        ({"near": [float("nan"), 1]}, "/near/0: must be a finite number"),
        ({"note": {"a"}}, "/note: must be a JSON value, but is of type set"),
        ({"seats": 10**1000}, "/seats: has more than the limit of 1000 digits"),
    ],
)
def test_wording(args: dict[str, object], want: str) -> None:
    assert problems(trains, "find_train", {"to": "Oslo", **args}) == [want]


def test_an_either_or_names_every_way_out() -> None:
    assert problems(trains, "notify", {}) == ["(top level): needs email or phone"]
    both = {"email": "a", "phone": "1"}
    assert problems(trains, "notify", both) == ["(top level): must have only one of email or phone"]


def test_a_message_has_ten_problems() -> None:
    with pytest.raises(trains.ValidationError) as refusal:
        trains.validate_args("find_train", dict.fromkeys("abcdefghijk"))
    assert len(refusal.value.problems) == 12
    assert str(refusal.value).splitlines()[11:] == ["- and 2 more"]


@pytest.mark.parametrize(
    ("key", "good", "bad"),
    [
        ("most", 1e30, 10**30 + 1),
        ("unique", [[1], [True]], [[1], [True], [1.0]]),
        ("word", "a1", "a\n"),
        ("word", "_", "\u0663"),
        ("slow", "aa", "a" * 60 + "!"),
        ("keys", {"É": 1}, {"é": 1}),
    ],
)
def test_verdicts_are_exact(key: str, good: object, bad: object) -> None:
    assert problems(odd, "limits", {key: good}) == []
    assert len(problems(odd, "limits", {key: bad})) == 1


def test_multiples_are_decimal() -> None:
    assert problems(trains, "notify", {"email": "a", "price": 19.99}) == []
    assert problems(trains, "notify", {"email": "a", "price": 19.991}) != []


def test_only_an_integer_becomes_an_int() -> None:
    args = {"to": "Oslo", "near": [1.0, 2.5]}
    assert trains.validate_args("find_train", args) is typing.cast(object, args)
    whole = {**args, "seats": 3.0}
    assert repr(trains.validate_args("find_train", whole)) == "{'to': 'Oslo', 'near': [1.0, 2.5], 'seats': 3}"
    assert repr(whole["seats"]) == "3.0"


def test_a_recursive_union_is_checked_once_at_each_level() -> None:
    def nested(depth: int) -> dict[str, object]:
        where: dict[str, object] = {"op": "is", "name": "x"}
        for _ in range(depth):
            where = {"op": "any", "of": [where]}
        return {"to": "Oslo", "where": where}

    assert problems(trains, "find_train", nested(50)) == []
    for depth in 200, 5000:
        assert problems(trains, "find_train", nested(depth)) == ["(top level): is nested too deeply to be checked"]


def test_a_strict_call_loses_the_nulls_that_mean_absent() -> None:
    sent = dict.fromkeys(strict.definitions()[0]["inputSchema"]["required"]) | {"to": "Oslo"}
    assert len(sent) == 7
    assert strict.validate_args("find_train", sent) == {"to": "Oslo", "note": None}
    assert strict.validate_args("notify", {"email": None, "phone": "1", "price": None}) == {"phone": "1"}
    assert problems(strict, "find_train", sent | {"seats": 10}) == ["/seats: must be at most 9, but is 10"]


@pytest.mark.parametrize("package", [trains, labelled, odd])
def test_types_work_at_run_time(package: Any) -> None:
    for record in filter(is_typeddict, vars(package).values()):
        assert typing.get_type_hints(record).keys() == record.__required_keys__ | record.__optional_keys__
    assert odd.HandlerDef.__required_keys__ == set()
    assert typing.get_type_hints(trains.FilterAll)["of"] == list[trains.Filter]
    assert trains.FindTrainArgs.__required_keys__ == {"to"}


def test_text_stays_text() -> None:
    assert odd.INSTRUCTIONS == '""" \\ \u2028 \u202e'
    assert typing.get_args(odd.LiteralDef) == ('"""', "\\", "\u202e", "\U000e0001", "")
    assert odd.definitions()[0]["description"].startswith('""""" \\N{x} \\ # type: ignore \u2028 \u202e \u200b \0 ')
    assert str(odd.Handler.import_.__doc__).startswith('""""" \\N{x} \\ # type: ignore')
    assert odd.XUFB01le.__optional_keys__ == {"\ufb01", "fi", "__x"}
