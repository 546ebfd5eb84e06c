"""Where a program comes from: the cache, a user's source or binary, or the device itself."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from harness import KERNELS, ONCE, SMALL, logged_calls, own_cache, record_of
from interposed import interposed

CHECKSUM_SIZE = 8
VECTORS = ("--mode", "vectors")


@pytest.fixture(scope="module")
def sad(executable):
    return executable("sad")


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


def test_users_kernel_is_verified_and_named(sad):
    kernel = KERNELS / "planted.cl"
    record = record_of(sad, *ONCE, *VECTORS, "--kernel", kernel)
    assert record["status"] == "pass"
    assert (record["kernel_source"]["kind"], record["variant"]) == (
        "kernel",
        {"kernel": str(kernel)},
    )


def test_build_error_shows_file_and_line(sad, tmp_path):
    kernel = tmp_path / "my kernel.cl"
    kernel.write_text('#include "sad_blocks.cl"\r\n\r\nint wrong = ;\r\n', encoding="utf-8-sig")
    record = record_of(sad, *ONCE, "--kernel", kernel)
    assert record["exit_status"] == 2
    assert "CL_BUILD_PROGRAM_FAILURE" in record["reason"]
    assert "my kernel.cl:3:" in record["reason"]


def test_device_with_no_compiler_runs_a_binary(sad, tmp_path):
    is_cached(sad, tmp_path)
    binary = tmp_path / "sad.bin"
    binary.write_bytes(entries(tmp_path)[0].read_bytes()[CHECKSUM_SIZE:])
    env = own_cache(tmp_path / "empty") | interposed(no_compiler=1)
    skipped = record_of(sad, *ONCE, env=env)
    assert skipped["exit_status"] == 77
    assert "use --binary or --builtin" in skipped["reason"]

    record = record_of(sad, *SMALL, "--samples", 3, "--binary", binary, env=env)
    assert (record["status"], record["kernel_source"]["kind"]) == ("pass", "binary")
    assert record["limit_ms"] is None


def test_builtin_kernels_need_no_source(sad, tmp_path):
    offered, log = tmp_path / "offered.cl", tmp_path / "calls"
    offered.write_text(f'#define SEARCH_RANGE 1\n#include "{KERNELS / "planted.cl"}"\n')
    env = own_cache(tmp_path) | interposed(builtin=offered, no_compiler=1, log=log)
    record = record_of(sad, *SMALL, *VECTORS, "--samples", 3, "--builtin", env=env)
    assert (record["status"], record["kernel_source"]["kind"]) == ("pass", "builtin")
    assert not {"clCreateProgramWithSource", "clBuildProgram"} & set(logged_calls(log))

    assert record_of(sad, *ONCE, *VECTORS, "--range", 2, "--builtin", env=env)["exit_status"] == 3
    lacking = record_of(sad, *ONCE, "--builtin", env=env)
    assert lacking["exit_status"] == 77
    assert "does not offer the built-in kernels mb_sad_calc;" in lacking["reason"]
