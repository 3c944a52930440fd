"""Reports of runs that never took place."""

from probeproof_runner.grade.results import Result
from probeproof_runner.grade.settings import OUTPUTS
from probeproof_runner.report.report import Part, Report, measure_rates


def result(name, verdict="right", *, arch="arm", kernel="bookworm", output="tracefs",
           topic="topic", **fields):
    fields.setdefault("passed", verdict in ("right", "refused", "skipped") or "known" in fields)
    return Result(f"{topic}/{name}", topic, name, "gcc-O2", arch, kernel, output, True, verdict,
                  **fields)


def report(results, *, seed=1, resolver="probeproof probe", whole_set=False, **part_fields):
    parts = {}
    for each in results:
        key = each.arch, each.kernel, each.output
        if key not in parts:
            parts[key] = Part(*key, **{"versions": {}, "console": "", "broken": False,
                                       "results": [], **part_fields})
        parts[key].results.append(each)
    parts = list(parts.values())
    return Report(seed, resolver, "", parts, measure_rates(parts, OUTPUTS, whole_set))
