"""The scoreboard: its cells, its verdicts, and that a bad peer gets no time and stops nothing."""

import importlib
import json
import os
from contextlib import closing

import numpy as np
import pytest

from parboil_tools import peers
from parboil_tools.errors import CommandError
from parboil_tools.oracle import filter as filter_oracle
from parboil_tools.oracle import sad as sad_oracle
from parboil_tools.peers import cells, inputs, job, measure, table, worker
from parboil_tools.peers.libraries import Peer
from parboil_tools.peers.measure import Timing
from parboil_tools.peers.results import open_to_append, read_scores
from parboil_tools.peers.score import Score

CPU = {"name": "A|*device*", "driver": "1.0", "type": "cpu"}


def score(cell="conv2d/u8/4096x4096/3", ours=1.0, peer=None, limit=0.1, status="pass"):
    record = {"status": status, "reason": "a cause", "device": CPU}
    record |= {"kernel_ms": {"median": ours}, "limit_ms": limit}
    timings = [Timing("slow", "call", ms=peer * 9), Timing("fast", "call", ms=peer)] if peer else []
    return Score(cell, record, timings, {"halide": "missing (why)"}, {})


@pytest.mark.parametrize("kind", ["cpu", "gpu"])
def test_the_board_has_all_its_cells_and_the_smoke_test_is_part_of_it(kind):
    board = cells.choose(["all"], kind)
    assert len(board) == 30 + 18 + 5 + 18
    assert set(cells.choose(["smoke", "main"], kind)) < set(board)


def test_cells_are_chosen_by_pattern_or_spelled_out():
    chosen = cells.choose(["sad/*/176x144/8", "conv2d/f16/70x30x2/4x6", "sad/t*/176*/8"], "cpu")
    assert [cell.name for cell in chosen[:2]] == ["sad/table/176x144/8", "sad/vectors/176x144/8"]
    assert chosen[2:] == [cells.FilterCell(chosen[2].name, "conv2d", "f16", 70, 30, 2, 4, 6)]


@pytest.mark.parametrize("word", ["", "blur/*", "conv2d/u8/0x9/3", "conv2d/u8/99999x99999/3"])
def test_what_is_no_cell_is_refused(word):
    with pytest.raises(CommandError, match="is no cell"):
        cells.choose([word], "cpu")


@pytest.mark.parametrize(
    ("figures", "met"),
    [
        ({"peer": 2.0}, True),
        ({"peer": 1.99}, False),
        ({"peer": 1.0, "limit": 0.85}, True),
        ({"peer": 0.99, "limit": 1.0}, False),
        ({"limit": 0.85}, True),
        ({"limit": 0.84}, False),
        ({"limit": None}, False),
        ({"peer": 9.0, "status": "mismatch"}, False),
    ],
)
def test_the_goal(figures, met):
    assert score(**figures).meets_goal == met


def test_rounds_keep_the_best_of_each_side_and_of_the_limit():
    rounds = [score(ours=2, peer=9, limit=1), score(ours=4, peer=3, limit=0.5), score(ours=3)]
    best = rounds[2].best_with(rounds[1].best_with(rounds[0]))
    assert (best.ms, best.ratio, best.share) == (2, 1.5, 0.05)
    assert {timing.peer: timing.ms for timing in best.timings} == {"slow": 27, "fast": 3}
    assert Score.from_json(best.to_json()) == best


def test_a_good_round_does_not_hide_a_wrong_one():
    good, wrong = score(), score(status="mismatch")
    assert good.best_with(wrong).ms is None
    assert wrong.best_with(good).ms is None


def test_the_table_is_worst_first_and_sums_up():
    text = table.markdown(
        [
            score("conv2d/u8/4096x4096/3", peer=9.0),
            score("conv2d/u8/4096x4096/5", peer=1.0),
            score("conv2d/u8/512x512/5", peer=100.0),
            score("sad/table/176x144/8", status="mismatch"),
        ]
    )
    assert text.splitlines()[2:4] == [
        "| sad/table/176x144/8 | mismatch |  |  |  |  | **short** |",
        "| conv2d/u8/4096x4096/5 | 1.00 | fast | 1.00 | 1.00 | 10% | **short** |",
    ]
    for fact in ("2 of 4 (50%)", "main cells: 3.00", "halide: missing", "a cause", r"A\|\*device"):
        assert fact in text


def test_show_keeps_the_latest_score_and_names_a_damaged_line(tmp_path, capsys):
    results = tmp_path / "peers.jsonl"
    results.write_text(f"{score(ours=5.0).to_json()}\n\n{score(ours=7.0, peer=3.0).to_json()}\n")
    peers.main(["--show", "--results", str(results)])
    assert capsys.readouterr().out == table.markdown([score(ours=7.0, peer=3.0)]) + "\n"
    results.write_text(score().to_json() + "\nnotes")
    with pytest.raises(CommandError, match=r"peers\.jsonl:2 "):
        peers.main(["--show", "--results", str(results)])


def test_a_half_written_score_costs_no_other(tmp_path, capsys):
    path = tmp_path / "peers.jsonl"
    path.write_text(f"{score(ours=5.0).to_json()}\n{score(ours=6.0).to_json()[:-9]}")
    with open_to_append(path) as file:
        print(score(ours=7.0).to_json(), file=file)
    assert [each.ms for each in read_scores(path)] == [5, 7]
    assert "peers.jsonl:2 is damaged" in capsys.readouterr().err


@pytest.mark.parametrize("content", [b'{"schema": 1}\n', b"\x89PNG\r\n", b"[1]"])
def test_scores_are_not_added_to_another_kind_of_file(tmp_path, content):
    (tmp_path / "other").write_bytes(content)
    with pytest.raises(CommandError, match="another file"):
        open_to_append(tmp_path / "other")
    assert (tmp_path / "other").read_bytes() == content


@pytest.mark.parametrize(
    ("dtype", "error", "accepted"),
    [
        ("u1", 2, True),
        ("u1", -3, False),
        ("f4", 0.25, True),
        ("f4", 0.26, False),
        ("f2", np.nan, False),
        ("i4", 1, False),
    ],
)
def test_only_a_peer_that_agrees_gets_a_time(dtype, error, accepted):
    ours = np.full((1000, 4), 100, dtype)
    theirs = ours.copy()
    theirs[998, 3] = 100 + error
    timing = measure.measure("peer", job.Call("call", lambda: None, theirs.__getitem__), ours, 1)
    assert (timing.ms is not None) == accepted
    assert accepted or "row 998, column 3" in timing.problem


def test_a_call_that_raises_is_a_note():
    timing = measure.measure("peer", job.Call("call", lambda: 1 / 0, None), np.zeros((1, 1)), 1)
    assert timing == Timing("peer", "call", problem="ZeroDivisionError: division by zero")


class Fatal:
    """Ends the process that unpickles it."""

    def __reduce__(self):
        return os._exit, (1,)


def test_a_worker_outlives_a_missing_library_and_a_crash():
    with closing(worker.Worker(Peer("absent", "absent", "cpu"), CPU)) as absent:
        assert "terminated" in absent.measure(Fatal(), 1)[0].problem
        with pytest.raises(RuntimeError, match="No module named"):
            absent.version()


def library(module):
    try:
        found = importlib.import_module(f"parboil_tools.peers.libraries.{module}")
        found.start(CPU)
    except (ImportError, job.UnavailableError) as error:
        pytest.skip(f"this peer is optional: {error}")
    return found


@pytest.mark.slow
@pytest.mark.parametrize("module", ["halide_filters", "opencv_host"])
@pytest.mark.parametrize("name", ["conv2d/f32/201x103x3/4x6", "separable-conv/u8/203x101/9"])
def test_host_filters_agree_with_the_oracle(module, name, tmp_path):
    case = inputs.make_case(cells.parse(name), tmp_path)
    image, *masks = map(np.load, case.inputs)
    expected = filter_oracle.filtered(image, masks, filter_oracle.Options())
    differences = []
    for call in library(module).calls(job.load(case)):
        call.run()
        differences.append(measure.difference(call, expected))
    assert set(differences) == {None}


@pytest.mark.parametrize("levels", [1, 2, 256])
def test_the_full_search_agrees_with_the_oracle_on_ties_too(levels):
    reference, frame = np.random.default_rng(1).integers(levels, size=(2, 40, 50), dtype=np.uint8)
    (call,) = library("libavutil").calls(job.SearchJob(reference, frame, 5))
    call.run()
    assert measure.difference(call, sad_oracle.vectors(reference, frame, 5)[:, :, 0]) is None


@pytest.mark.slow
def test_a_small_board_from_end_to_end(executable, tmp_path, capsys):
    executable("conv2d")
    results = tmp_path / "peers.jsonl"
    names = ["conv2d/u8/160x48/3", "sad/vectors/64x48/8"]
    options = ["--bin", str(executable("sad").parent), "--results", str(results)]
    assert peers.main([*options, "--device", "cpu", "--cells", ",".join(names)]) == 0
    scores = [json.loads(line) for line in results.read_text().splitlines()]
    assert [(s["cell"], s["record"]["clock"]) for s in scores] == [(n, "host") for n in names]
    assert not [timing for s in scores for timing in s["timings"] if timing["problem"]]
    printed = capsys.readouterr().out
    assert all(f"| {name} |" in printed for name in names)
