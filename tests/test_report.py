"""`report`: its four formats, and results files as they are found after accidents."""

import csv
import io
import json
import re
from html.parser import HTMLParser
from xml.etree import ElementTree

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from parboil_tools.errors import CommandError
from parboil_tools.report import FORMATS, main

HOSTILE = "=1+1 \"q\" 'r' </td><script>alert(1)</script> $(id) {{7*7}} [a](b) `c` *d* |e| &amp;"


def record(median=1.0, device="gpu", **changes):
    """A record with only the fields that every one has."""
    return {
        "schema": 1,
        "benchmark": "sad",
        "version": "opencl_base",
        "dataset": "default",
        "options": {"range": 16},
        "device": {"name": device, "driver": "1.0"},
        "status": "pass",
        "reason": None,
        "kernel_ms": {"median": median, "min": median, "ci_low": median, "ci_high": median},
    } | changes


def full_record(median=1.0, **changes):
    details = {
        "samples_ms": [median * 0.9, median, median * 3],
        "total_ms": median * 2,
        "limit_ms": 0.5,
        "limit": {"gb_per_s": 100, "gop_per_s": 1000},
        "work": {"pixels": 1e6, "bytes": 4e7, "operations": 2e8},
    }
    return record(median, **(details | changes))


def lines(*records):
    return "".join(json.dumps(each) + "\n" for each in records)


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    folder = tmp_path_factory.mktemp("report")

    def run(text, kind):
        (folder / "results").write_text(text)
        assert main([str(folder / "results"), "--format", kind, "-o", str(folder / "out")]) == 0
        return (folder / "out").read_text()

    return run


def csv_rows(text):
    return list(csv.DictReader(io.StringIO(text)))


def markdown_rows(text):
    rows = [re.split(r"(?<!\\)\|", line)[1:-1] for line in text.splitlines() if line[:1] == "|"]
    return [[cell.strip() for cell in row] for row in rows[2:]]


class Page(HTMLParser):
    def __init__(self, source):
        super().__init__()
        self.tags, self.links, self.text = [], [], ""
        self.feed(source)

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.links += [value for name, value in attributes if name in ("href", "src")]

    def handle_data(self, data):
        self.text += data


def test_csv_has_a_row_for_each_record_with_its_rates(report):
    passed, skipped = csv_rows(
        report(lines(full_record(2.0), record(status="skipped", reason="no\nimages")), "csv")
    )
    figures = ["median_ms", "share_of_limit", "mpixel_per_s", "gb_per_s", "gop_per_s"]
    assert [float(passed[name]) for name in figures] == [2, 0.25, 500, 20, 100]
    assert (skipped["reason"], skipped["median_ms"]) == ("no\nimages", "")


def test_versions_are_ranked_by_the_median_of_their_repeats(report):
    repeats = [full_record(median) for median in (2.0, 50.0, 1.0)]
    base = record(10.0, "host", version="base")
    first, second = markdown_rows(report(lines(base, *repeats), "markdown"))
    assert first[1:] == [
        "opencl_base",
        "pass",
        "2.00 ms",
        "1.00 ms to 50.0 ms",
        "100",
        "5.00\xd7",
        "25%",
    ]
    assert second[1] == "base"


def test_speed_up_is_over_the_same_machine_and_problem(report):
    base = record(10.0, "host", version="base", host="one")
    others = record(host="two"), record(host="one", options={"range": 8})
    assert "10.0\xd7" not in report(lines(base, *others), "markdown")


def test_unchecked_runs_are_not_ranked(report):
    results = lines(full_record(0.25, version="guess", status="unchecked"), full_record(2.0))
    ranked, unranked = markdown_rows(report(results, "markdown"))
    assert (ranked[1], unranked[1:3], unranked[5:]) == (
        "opencl_base",
        ["guess", "unchecked"],
        [""] * 3,
    )
    assert "guess" not in report(results, "html").partition('id="rankings"')[0]


@pytest.mark.parametrize("kind", ["markdown", "html"])
def test_one_wrong_repeat_takes_the_time_away(report, kind):
    wrong = record(status="mismatch", reason="cost 7 is wrong")
    text = report(lines(record(7.77), wrong, record(7.77)), kind)
    assert "7.77" not in text
    assert "cost 7 is wrong" in text


def test_tuned_runs_are_not_repeats_of_builtin_ones(report):
    text = lines(record(4.0, settings_source="builtin"), record(2.0, settings_source="tuned"))
    assert [row["variant"] for row in csv_rows(report(text, "csv"))] == ["", "tuned"]
    assert len(markdown_rows(report(text, "markdown"))) == 2


def test_namesakes_and_drivers_stay_apart(report):
    devices = [(0, "old"), (0, "new"), (1, "new")]
    runs = [record() | {"device": {"name": "g", "index": i, "driver": d}} for i, d in devices]
    names = [row[0] for row in markdown_rows(report(lines(*runs), "markdown"))]
    assert names == [r"g \#0 (old)", r"g \#0 (new)", r"g \#1"]


def test_junit_counts_each_outcome(report):
    statuses = ["pass", "mismatch", "failed", "timeout", "skipped", "unchecked"]
    runs = [record(status=status, reason=f"why {status}") for status in statuses]
    suites = ElementTree.fromstring(report(lines(*runs), "junit"))
    counts = [suites.get(name) for name in ("tests", "failures", "errors", "skipped")]
    assert counts == ["6", "1", "2", "2"]
    assert suites.find(".//failure").text == "why mismatch"
    assert [case.get("time") for case in suites.iter("testcase")] == ["0.001000", *[None] * 5]


def test_the_page_stands_alone_and_has_a_roofline_for_each_device(report):
    page = Page(report(lines(full_record(), full_record(device="cpu")), "html"))
    assert page.tags.count("figure") == 2
    assert "100 GB/s" in page.text
    assert all(link.startswith("#") for link in page.links)
    assert not {"script", "link", "img"} & set(page.tags)


def test_hostile_names_stay_text(report):
    names = dict.fromkeys(["dataset", "version", "benchmark", "host", "problem"], HOSTILE)
    run = full_record(device=HOSTILE, **names)
    results = lines(run, run | {"version": "v", "status": "failed", "reason": "\x1b[2J\0\ud800"})

    row = csv_rows(report(results, "csv"))[0]
    assert row["device"] == row["dataset"] == f"'{HOSTILE}"

    suite = ElementTree.fromstring(report(results, "junit"))[0]
    assert (suite.get("name"), suite.find(".//error").text) == (HOSTILE, "?[2J??")

    page = Page(report(results, "html"))
    assert HOSTILE in page.text
    assert "script" not in page.tags

    markdown = report(results, "markdown")
    assert len(markdown_rows(markdown)[0]) == 8
    assert not re.search(r"<|(?<!\\)[`*\[$]", markdown)


@pytest.mark.parametrize(
    "text",
    [
        lines(record(), record()) + lines(record())[:40],
        lines(record()) + lines(record())[:40] + "\n" + lines(record()),
        lines(record()) + lines(record())[:40] + lines(record()),
    ],
    ids=["last", "resumed", "joined"],
)
def test_a_half_written_record_is_named_and_left_out(report, capsys, text):
    assert len(csv_rows(report(text, "csv"))) == 2
    assert re.search(r"line [23] of .* half-written", capsys.readouterr().err)


def test_a_file_saved_by_an_editor_reads_the_same(report):
    clean = lines(record(), record(2.0))
    assert report("\ufeff" + clean.replace("\n", "\r\n\r\n"), "csv") == report(clean, "csv")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (lines(record(), record(schema=2)), "line 2 .* has schema 2"),
        (lines(record(status="great")), "line 1 .* 'great'"),
        (lines(record(version=None)), "names no version"),
        ("benchmark,version\n", "line 1 .* is not a record"),
        ("", "no records"),
    ],
)
def test_bad_results_are_refused_and_the_old_report_is_kept(tmp_path, text, message):
    (tmp_path / "results").write_text(text)
    (tmp_path / "old.csv").write_text("old")
    with pytest.raises(CommandError, match=message) as caught:
        main([str(tmp_path / "results"), "-o", str(tmp_path / "old.csv")])
    assert (caught.value.status, (tmp_path / "old.csv").read_text()) == (65, "old")


@pytest.mark.parametrize(
    ("output", "message"), [("a.csv", "holds the results"), ("a.pdf", ".html")]
)
def test_bad_outputs_are_refused(tmp_path, output, message):
    (tmp_path / "a.csv").write_text(lines(record()))
    with pytest.raises(CommandError, match=message) as caught:
        main([str(tmp_path / "a.csv"), "-o", str(tmp_path / output)])
    assert (caught.value.status, (tmp_path / "a.csv").read_text()) == (64, lines(record()))


ODD_VALUES = st.recursive(
    st.none() | st.booleans() | st.floats() | st.integers() | st.text(max_size=3),
    lambda values: (
        st.lists(values, max_size=3)
        | st.dictionaries(st.sampled_from(["median", "name", "bytes", "gb_per_s"]), values)
    ),
    max_leaves=4,
)
OPTIONAL_FIELDS = sorted(
    set(full_record()) - {"schema", "benchmark", "version", "dataset", "status"}
)


@settings(max_examples=25)
@given(st.dictionaries(st.sampled_from(OPTIONAL_FIELDS), ODD_VALUES))
def test_odd_fields_do_not_stop_a_report(report, changes):
    for kind in FORMATS:
        assert "opencl_base" in report(lines(full_record() | changes), kind)
