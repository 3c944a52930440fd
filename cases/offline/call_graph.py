"""The call graph of fixtures/calls/graph.c, as its source gives it."""

import re

# None is a call through a pointer.
GRAPH = {
    "main": ["twice", "tail", "through_pointer", "tail_through_pointer", "tail_through_table",
             "recursive", "looping", "choose", "library"],
    "leaf": [],
    "other_leaf": [],
    "twice": ["leaf", "other_leaf"],
    "tail": ["leaf"],
    "through_pointer": [None],
    "tail_through_pointer": [None],
    "tail_through_table": [None],
    "recursive": ["recursive"],
    "looping": [],
    "choose": [None],
    "library": ["abort", "puts", "strlen"],
}
MAY_BE_TAIL_CALLS = {"tail", "tail_through_pointer", "tail_through_table", "choose"}
# Real calls that are not in the source: i386's position-independent code makes them.
HELPERS = re.compile(r"__x86\.get_pc_thunk\.")


def check(pp, program, *options, optimised=True):
    """Asserts that `calls` finds exactly the graph, and returns its rows."""
    rows = pp.json("calls", "-x", program, *options, *GRAPH)["calls"]
    rows = [row for row in rows if not HELPERS.match(row["target"] or "")]
    found = {name: sorted((row["target"] for row in rows if row["function"] == name), key=str)
             for name in GRAPH}
    assert found == {name: sorted(callees, key=str) for name, callees in GRAPH.items()}
    for row in rows:
        kinds = {"direct" if row["target"] else "indirect"}
        if optimised and row["function"] in MAY_BE_TAIL_CALLS:
            kinds.add("tail")
        assert row["kind"] in kinds, row
        assert row["symbol_offset"] in (None, "0x0"), row
    return rows
