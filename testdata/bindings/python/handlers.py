"""A handler as a user would write it, with plain and async methods."""

from trains import FindTrainArgs, FindTrainResult, Handler, ListStationsResult, NotifyArgs, ToolError


class Trains:
    async def find_train(self, call: FindTrainArgs) -> FindTrainResult:
        match call["to"]:
            case "Atlantis":
                raise ToolError("no train goes to Atlantis")
            case "Crash":
                raise KeyError("the password is secret")
        seats = "S" * call.get("seats", 1)
        return {"train": {"id": seats, "kind": "local", "platform": None}}

    def notify(self, args: NotifyArgs) -> str:
        return "told " + ", ".join(args)

    def list_stations(self, _: object) -> ListStationsResult:
        return {"names": ["Oslo", "Ås"]}


handler: Handler = Trains()
