"""One test case for each record and one suite for each device, for CI servers."""

from collections import Counter
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from .cases import device_names, grouped
from .records import Record

OUTCOMES = {
    "mismatch": "failure",
    "failed": "error",
    "timeout": "error",
    "skipped": "skipped",
    "unchecked": "skipped",
}


def totals(records: list[Record]) -> dict[str, str]:
    counts = Counter(OUTCOMES.get(record.status) for record in records)
    return {
        "tests": str(len(records)),
        "failures": str(counts["failure"]),
        "errors": str(counts["error"]),
        "skipped": str(counts["skipped"]),
    }


def add_case(suite: Element, record: Record) -> None:
    problem = record.problem
    parts = (record.version, record.variant, problem.dataset, problem.options)
    name = f"{' '.join(filter(None, parts))} on {suite.get('name')}"
    case = SubElement(suite, "testcase", classname=problem.benchmark, name=name)
    if record.status in OUTCOMES:
        reason = record.reason or record.status
        outcome = SubElement(case, OUTCOMES[record.status], message=reason.partition("\n")[0])
        outcome.text = reason
    elif record.times:
        case.set("time", f"{record.times.median / 1e3:.6f}")


def render(records: list[Record]) -> str:
    names = device_names(records)
    suites = Element("testsuites", totals(records), name="parboil")
    for device, runs in grouped(records, lambda record: record.device).items():
        suite = SubElement(suites, "testsuite", totals(runs), name=names[device])
        for record in runs:
            add_case(suite, record)
    indent(suites)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{tostring(suites, encoding="unicode")}\n'
