"""Each line that ignores an error must have it, or mypy --strict fails."""

from handlers import Trains
from trains import Client, Filter, FindTrainArgs, FindTrainResult, Handler, Mock, NotifyArgs, validate_args
from typing_extensions import assert_type


class WrongResult(Mock):
    def notify(self, args: NotifyArgs) -> int:  # type: ignore[override]
        return 1


class WrongArguments:
    find_train, list_stations = Trains.find_train, Trains.list_stations

    def notify(self, args: FindTrainArgs) -> str:
        return ""


class Incomplete(Handler):
    def notify(self, args: NotifyArgs) -> str:
        return ""


class PartlyWritten(Mock):
    async def notify(self, args: NotifyArgs) -> str:
        return ""


wrong: Handler = WrongArguments()  # type: ignore[assignment]
Incomplete()  # type: ignore[abstract]
no_train: FindTrainResult = {}  # type: ignore[typeddict-item]
no_such_kind: FindTrainResult = {"train": {"id": "1", "kind": "slow"}}  # type: ignore[typeddict-item]
null_for_absent: FindTrainArgs = {"to": "Oslo", "seats": None}  # type: ignore[typeddict-item]
short_tuple: FindTrainArgs = {"to": "Oslo", "near": (1.5,)}  # type: ignore[typeddict-item]


def use(client: Client, where: Filter) -> Handler:
    assert_type(validate_args("find_train", {}), FindTrainArgs)
    client.find_train({"to": "Oslo", "token": "x"})  # type: ignore[typeddict-unknown-key]
    if where["op"] == "is":
        assert_type(where["name"], str)
    else:
        assert_type(where["of"], list[Filter])
    return client
