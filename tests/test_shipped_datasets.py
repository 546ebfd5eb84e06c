"""The committed datasets, goldens and digests are what the generator and the oracles make."""

import subprocess
import sys

import pytest

from parboil_tools import generate
from parboil_tools.shipped import RECIPES, committed_files
from processes import launch
from python_tools import tool

DATASETS = [
    pytest.param(benchmark, name, marks=[] if recipe.committed else [pytest.mark.slow])
    for benchmark, recipes in RECIPES.items()
    for name, recipe in recipes.items()
]


@pytest.mark.parametrize(("benchmark", "name"), DATASETS)
def test_committed_files_follow_from_their_recipe(root, benchmark, name):
    files = committed_files(benchmark, name)
    stale = [path for path, content in files.items() if (root / path).read_bytes() != content]
    assert not stale, "run `python -m parboil_tools regenerate`"


def test_every_shipped_dataset_has_a_recipe_and_all_are_small(root):
    for benchmark, recipes in RECIPES.items():
        assert {path.name for path in (root / "datasets" / benchmark).iterdir()} == set(recipes)
    files = [*root.glob("datasets/*/*/input/*"), *root.glob("benchmarks/*/golden/*")]
    assert sum(path.stat().st_size for path in files) < 25e6


def test_two_runs_at_once_generate_one_whole_dataset(root, tmp_path):
    command = [sys.executable, "-m", "parboil_tools", "generate", "sad", "large", tmp_path / "made"]
    runs = [subprocess.Popen(command, cwd=root / "tools") for _ in range(2)]
    assert [run.wait() for run in runs] == [0, 0]
    assert [path.name for path in tmp_path.iterdir()] == ["made"]
    check = ["sha256sum", "--quiet", "-c", root / "datasets/sad/large/SHA256SUMS"]
    assert subprocess.run(check, cwd=tmp_path / "made", check=False).returncode == 0


def test_a_dataset_with_other_digests_is_not_kept(tmp_path, monkeypatch):
    listed = tmp_path / "datasets/sad/large/SHA256SUMS"
    listed.parent.mkdir(parents=True)
    listed.write_text("00  input/frame.bin\n")
    monkeypatch.setattr(generate, "ROOT", tmp_path)
    status, text = tool("generate", "sad", "large", tmp_path / "made")
    assert (status, str(listed) in text) == (2, True)
    assert not (tmp_path / "made").exists()


def test_an_unknown_name_is_answered_with_the_known_ones(tmp_path):
    status, text = tool("generate", "sad", "huge", tmp_path / "made")
    assert (status, "large, 4k" in text) == (5, True)


def test_a_missing_package_is_named_with_its_command(root, tmp_path):
    without_packages = [sys.executable, "-S", "-E", "-m", "parboil_tools"]
    result = launch(
        *without_packages, "generate", "sad", "large", tmp_path / "made", cwd=root / "tools"
    )
    assert result.returncode == 2
    assert "pip install numpy" in result.stderr
    assert len(result.stderr.splitlines()) == 1
