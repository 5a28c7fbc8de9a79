"""Checks that a trace is strict JSON and makes sense in time, and prints how many slices it has
of each category and name. With --open, the array may lack its end."""

import json
import sys
from collections import Counter, defaultdict
from decimal import Decimal
from pathlib import Path
from typing import Any

Event = dict[str, Any]

# A kernel that answers the host ends a moment after that.
SLACK_US = 5


def end(event: Event) -> Any:
    return event["ts"] + event["dur"]


def check_nesting(track: list[Event]) -> None:
    around: list[Event] = []
    for event in sorted(track, key=lambda e: (e["ts"], -e["dur"])):
        around = [outer for outer in around if end(outer) > event["ts"]]
        assert all(end(event) <= end(outer) for outer in around), (event, around)
        around.append(event)


def main() -> None:
    text = Path(sys.argv[-1]).read_text(encoding="utf-8")
    events = json.loads(text + "]" * ("--open" in sys.argv), parse_float=Decimal)
    names = {e["tid"]: e["args"]["name"] for e in events if e["name"] == "thread_name"}
    slices = [e for e in events if e["ph"] == "X"]

    tracks = defaultdict(list)
    for event in slices:
        assert ("stream" in names[event["tid"]]) == (event["cat"] in ("kernel", "copy")), event
        tracks[event["tid"]].append(event)
    for track in tracks.values():
        check_nesting(track)

    constructs = {e["bind_id"]: e for e in slices if e.get("flow_out")}
    for kernel in (e for e in slices if e["cat"] == "kernel" and e["bind_id"] in constructs):
        construct = constructs[kernel["bind_id"]]
        assert construct["name"] == kernel["name"], (construct, kernel)
        assert construct["ts"] - SLACK_US <= kernel["ts"], (construct, kernel)
        assert "--ahead" in sys.argv or end(kernel) <= end(construct) + SLACK_US, kernel

    counts = Counter((e["cat"], e["name"], json.dumps(e.get("args", {}))) for e in slices)
    for (category, name, arguments), count in sorted(counts.items()):
        print(count, category, ascii(name), arguments)
    for track_name, count in sorted(Counter(names.values()).items()):
        print(count, "track", track_name)


main()
