"""What make rebuilds and what it says is missing, and the guide to adding a benchmark."""

import json
import re

import pytest

from checkouts import copy_built_source, copy_source, make, run


@pytest.fixture
def checkout(tmp_path, executable):
    return copy_built_source(tmp_path / "a checkout", executable)


def test_a_removed_file_leaves_the_executable(checkout):
    sad = "build/default/bin/sad"
    extras = [checkout / "benchmarks/sad/extra.c", checkout / "benchmarks/sad/kernels/extra.cl"]
    extras[0].write_text('const char extra[] = "a passing source";\n')
    extras[1].write_text("/* a passing kernel */\n")
    for extra, text in zip(extras, (b"a passing source", b"a passing kernel"), strict=True):
        make(checkout, sad)
        assert text in (checkout / sad).read_bytes()
        extra.unlink()
        make(checkout, sad)
        assert text not in (checkout / sad).read_bytes()
    assert make(checkout, "--question", sad, check=False).returncode == 0


def test_other_flags_rebuild_and_are_recorded(tmp_path):
    source = copy_source(tmp_path / "source")
    targets = ["build/default/obj/common/support/error.o", "build/default/generated/build.o"]
    flags = """CFLAGS=-DNOTE='"a b"'"""
    make(source, *targets)
    assert "error.c" in make(source, flags, *targets).stdout
    assert "error.c" not in make(source, flags, *targets).stdout
    assert b"""-DNOTE='"a b"'""" in (source / targets[1]).read_bytes()


@pytest.mark.parametrize(
    ("setting", "message"),
    [
        ("CC=no-such-cc", r'compiler "no-such-cc" is missing.*GCC 16'),
        ("CC=cc -U__GNUC__ -D__GNUC__=15", r'compiler "cc" is too old.*GCC 16'),
        ("CPPFLAGS=-Ibroken", r"<jansson.h>.*apt-get install libjansson-dev"),
        ("PLATFORM=vax", r'no platform "vax".*aarch64'),
        ("PLATFORM=armhf", r"make setup PLATFORM=armhf"),
    ],
)
def test_what_is_missing_is_named_with_its_remedy(tmp_path, setting, message):
    source = copy_source(tmp_path / "source")
    (source / "broken").mkdir()
    (source / "broken/jansson.h").write_text("#error not here\n")
    result = make(source, setting, check=False)
    assert result.returncode != 0
    assert re.search(message, result.stderr)


def test_the_guide_adds_a_benchmark(checkout, root):
    guide = (root / "docs/adding-a-benchmark.md").read_text()
    files = dict(
        re.findall(r"^`(benchmarks/threshold/\S+)`:\n\n```c?\n(.*?)```", guide, re.M | re.S)
    )
    assert len(files) == 3
    assert sum(text.count("\n") for text in files.values()) < 150
    for name, text in files.items():
        (checkout / name).parent.mkdir(exist_ok=True)
        (checkout / name).write_text(text)

    (commands,) = re.findall(r"```sh\n(.*?)```", guide, re.S)
    result = run("sh", "-e", "-c", commands, cwd=checkout)
    assert result.stdout.splitlines().count("Pass") >= 2
    assert "warning" not in result.stderr

    dataset = checkout / "datasets/threshold/mine"
    for name, content in {
        "input/DESCRIPTION": b"Inputs: bytes.bin\n",
        "input/bytes.bin": bytes([0, 127, 128, 255]),
        "output/out.bin": bytes([0, 0, 255, 255]),
    }.items():
        (dataset / name).parent.mkdir(parents=True, exist_ok=True)
        (dataset / name).write_bytes(content)
    command = ["./parboil", "run", "threshold", "base", "mine", "--json", "--samples", "1"]
    record = json.loads(run(*command, cwd=checkout).stdout)
    assert (record["status"], record["golden"]) == ("pass", True)
