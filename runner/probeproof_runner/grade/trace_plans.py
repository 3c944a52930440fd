"""Joins the saved plans of single checks into one, since each start of a trace is slow."""

import json
from collections.abc import Iterator
from typing import Any


def _shown(tree: Any) -> Iterator[Any]:
    yield tree
    for member in tree["members"]:
        yield from _shown(member)


def enumerators(plan: Any) -> dict[str, int]:
    return {member["name"]: (number := int(member["value"], 16))
            - (number >> 63 << 64) * each["signed"]
            for each in plan["types"] if each["kind"] == "enum" for member in each["members"]}


def side_probes(plan: Any) -> tuple[str, ...]:
    """Returns, as definitions, the uprobes that save entries and earlier values."""
    places = [holder["place"] for site in plan["sites"]
              for holder in (site["entry"], *site["updates"]) if holder]
    return tuple(f"save {plan['files'][place['file']]['path']}:{place['file_offset']}"
                 for place in places if place["hook"] == "uprobe")


class JoinedPlan:
    """Each site's event is its number, so that a hit tells its site."""

    def __init__(self) -> None:
        self._plan: dict[str, Any] = {"files": [], "sites": [], "types": []}
        self._specs = 0

    def add(self, text: str, folder: str) -> range:
        """Takes a plan of one spec, whose program lies in `folder`. Returns its sites' numbers."""
        plan, first = json.loads(text), len(self._plan["sites"])
        (file,) = plan["files"]
        file["path"] = file["path"] and folder + file["path"]
        self._plan["files"] += [file] * (file not in self._plan["files"])
        for number, site in enumerate(plan["sites"], first):
            site |= {"event": str(number), "spec": self._specs}
            for holder in (site, site["entry"] or site, *site["updates"]):
                holder["place"]["file"] = self._plan["files"].index(file)
            for shown in _shown(site["values"]):
                shown["enum"] += len(self._plan["types"]) * (shown["enum"] >= 0)
        for each in plan["types"]:
            for holder, key in ((each, "target"), *((part, "type") for part in each["members"])):
                if holder[key] is not None:
                    holder[key] += len(self._plan["types"])
        self._plan = plan | self._plan | {key: self._plan[key] + plan[key]
                                          for key in ("sites", "types")}
        self._specs += 1
        return range(first, len(self._plan["sites"]))

    def encode(self) -> bytes:
        return json.dumps(self._plan).encode()
