"""The report as JUnit XML."""

from pathlib import Path
from xml.etree.ElementTree import Element, ElementTree, SubElement, indent

from ..util.terminal import printable
from .report import Report
from .text import describe


def write_junit(report: Report, path: Path) -> None:
    root = Element("testsuites", name="probeproof conform")
    for part in report.parts:
        suite = SubElement(root, "testsuite", name=printable(part.name))
        for result in part.results:
            case = SubElement(suite, "testcase", name=printable(result.id),
                              classname=printable(f"{result.guest}.{result.output}"))
            if result.verdict == "skipped":
                SubElement(case, "skipped", message=printable(result.message))
            elif not result.passed:
                tag = "error" if result.verdict in ("error", "lost") else "failure"
                SubElement(case, tag, type=result.verdict,
                           message=printable(result.message)).text = describe(result)
    if missed := [rate for rate in report.figures() if not rate.passed]:
        suite = SubElement(root, "testsuite", name="rates")
        for rate in missed:
            case = SubElement(suite, "testcase", name=rate.name, classname="rates")
            SubElement(case, "failure", type="rate", message=str(rate))
    for element in (root, *root):
        for attribute, tag in (("tests", "testcase"), ("failures", "failure"),
                               ("errors", "error"), ("skipped", "skipped")):
            element.set(attribute, str(len(element.findall(f".//{tag}"))))
    indent(root)
    ElementTree(root).write(path, encoding="utf-8", xml_declaration=True)
