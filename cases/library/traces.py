"""Runs in a guest, and prints what the package's traces gave, for test_tracing.py."""

import os
import subprocess
import threading
import warnings
from dataclasses import asdict

import probeproof


def run(plan, **options):
    with plan.trace(**options) as trace:
        hits = [asdict(hit) for hit in trace]
    return {"hits": hits, "summary": asdict(trace.summary), "returncode": trace.returncode}


def failure(plan, **options):
    try:
        plan.trace(**options)
    except probeproof.Error as error:
        return type(error).__name__, error.message


seen, descriptors = {}, set(os.listdir("/proc/self/fd"))
with probeproof.open("shop") as image:
    values = image.plan("ship%return *order $retval if count > 0",
                        "fill%return buffer:bytes[$retval] $retval:errno")
    faults = image.plan("unlink_order link->next list[index]", "greet name if number == 0",
                        max_bytes=2)
    names, depths = image.plan("greet name if number < 7"), image.plan("depth n")
values.save("plan")
seen["values"] = run(probeproof.open_plan("plan"), command=["sh", "-c", "shop; exit 5"])
seen["faults"] = run(faults, command=["shop"])
seen["tally"] = run(names, command=["shop"], tally=True)
seen["histogram"] = run(depths, command=["shop"], histogram="n")
seen["rate"] = run(depths, command=["shop"], rate=3)
seen["stack"] = run(depths, command=["shop"], stack=True, count=2)
seen["no command"] = failure(names, command=["absent"])

tickers = [subprocess.Popen(["ticker"], stdout=subprocess.PIPE) for _ in range(2)]
for ticker in tickers:
    ticker.stdout.readline()
seen["pids"] = [ticker.pid for ticker in tickers]
with probeproof.open("ticker", pids=[tickers[0].pid]) as image:
    seen["one"] = run(image.plan("tick mark"), count=6)
with probeproof.open("ticker") as image:
    ticks = image.plan("tick mark")
seen["all"] = run(ticks, duration=0.5)
with ticks.trace(tally=True) as trace:
    threading.Timer(0.5, trace.stop).start()
    seen["stopped"] = [(hit.values, hit.count == trace.summary.hits) for hit in trace]
with ticks.trace(pids=seen["pids"]) as trace:
    for ticker in tickers:
        ticker.kill()
        ticker.communicate()
    list(trace)

with probeproof.open("shop") as image:
    large = image.plan("depth " + " ".join(f"{name}=&total:bytes[32768]" for name in "abcd"),
                       max_bytes=32768)
with warnings.catch_warnings(record=True) as caught, large.trace(command=["sleep", "99"]) as trace:
    for _ in range(4):
        subprocess.run(["shop"])
    trace.close()
seen["flood"] = trace.summary.lost, [str(warning.message) for warning in caught]
seen["descriptors"] = set(os.listdir("/proc/self/fd")) - descriptors or None
print(repr(seen))
