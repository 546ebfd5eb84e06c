"""The parsers that we wrote, under libFuzzer and the sanitizers."""

import shutil

import pytest

from processes import launch

# For each file in tests/fuzz: the sources that it needs, and an input to start from.
TARGETS = {
    "npy": (
        ["common/filter/npy_*.c", "common/filter/values.c", "common/support/*.c"],
        b"\x93NUMPY\1\0\x35\0{'descr':'>i2','fortran_order':True,'shape':(2, 3)} \n0123456789ab",
    ),
    "support": (["common/support/*.c"], b"Inputs: a 'b c'\r\nParameters: -i a,b --device=0 -- -o"),
}


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("clang-22"), reason="needs clang-22")
@pytest.mark.parametrize("target", TARGETS)
def test_no_input_breaks_the_parser(root, tmp_path, target):
    patterns, example = TARGETS[target]
    sources = [root / f"tests/fuzz/{target}.c"]
    sources += [path for pattern in patterns for path in root.glob(pattern)]
    flags = ["-O1", "-g", "-fsanitize=fuzzer,address,undefined", "-fno-sanitize-recover=all"]
    flags += ["-std=c23", "-D_GNU_SOURCE", f"-I{root}/common", f"-I{root}/common/include"]
    built = launch("clang-22", *flags, *sources, "-ljansson", "-lm", "-o", tmp_path / "fuzzer")
    assert built.returncode == 0, built.stderr

    (tmp_path / "corpus").mkdir()
    (tmp_path / "corpus/example").write_bytes(example)
    done = launch(tmp_path / "fuzzer", "-seed=1", "-runs=30000", "corpus", cwd=tmp_path)
    assert done.returncode == 0, done.stderr[-4000:]
