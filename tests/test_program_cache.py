"""The cache of program binaries."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from harness import ONCE, own_cache, record_of
from interposed import interposed


def is_cached(sad, cache, *arguments, **driver):
    record = record_of(sad, *ONCE, *arguments, env=own_cache(cache) | interposed(**driver))
    assert record["status"] == "pass"
    return record["cached"]["program"]


def entries(cache):
    return list((cache / "parboil/programs").iterdir())


def test_cache_is_keyed_on_device_driver_and_options(sad, tmp_path):
    assert not is_cached(sad, tmp_path)
    assert is_cached(sad, tmp_path)
    assert is_cached(sad, tmp_path, "--dataset", "random:17x5")
    assert not is_cached(sad, tmp_path, driver="updated")
    assert not is_cached(sad, tmp_path, name="another")
    assert not is_cached(sad, tmp_path, "--build-options", "-cl-std=CL1.1")
    assert len(entries(tmp_path)) == 4


def test_no_cache_neither_reads_nor_writes(sad, tmp_path):
    assert not is_cached(sad, tmp_path, "--no-cache")
    assert not (tmp_path / "parboil").exists()
    is_cached(sad, tmp_path)
    assert not is_cached(sad, tmp_path, "--no-cache")


@pytest.mark.parametrize(
    "damage",
    [lambda _: b"", lambda data: data[:-1], lambda data: data[:99] + b"\xff\0" + data[101:]],
    ids=["empty", "cut", "changed"],
)
def test_damaged_entry_is_rebuilt(sad, tmp_path, damage):
    is_cached(sad, tmp_path)
    (entry,) = entries(tmp_path)
    entry.write_bytes(damage(entry.read_bytes()))
    assert not is_cached(sad, tmp_path)
    assert is_cached(sad, tmp_path)


def test_unwritable_cache_is_no_fault(sad, tmp_path):
    (tmp_path / "parboil").write_text("a file where the folder would be")
    assert not is_cached(sad, tmp_path)
    homeless = own_cache(None) | {"HOME": None}
    assert record_of(sad, *ONCE, env=homeless)["status"] == "pass"


def test_runs_at_once_leave_one_whole_entry(sad, tmp_path):
    record_of(sad, *ONCE)
    with ThreadPoolExecutor() as pool:
        list(pool.map(lambda _: is_cached(sad, tmp_path), range(4)))
    assert len(entries(tmp_path)) == 1
    assert is_cached(sad, tmp_path)


def test_binary_that_the_driver_refuses_is_rebuilt(sad, tmp_path):
    is_cached(sad, tmp_path)
    assert not is_cached(sad, tmp_path, call="clCreateProgramWithBinary", fail=1)
