"""`make install` and `make dist`: the installed tree works with its source gone."""

import json
import os
import shlex
import shutil
import tempfile
from pathlib import Path

import numpy as np
import pytest

from checkouts import copy_built_source, copy_source, make, run

NOBODY = 65534


def contents(folder):
    return {path: path.lstat().st_mtime_ns for path in folder.rglob("*")}


def use_installed(prefix, home, env=None, **options):
    """Does a user's main jobs, none of which may touch the prefix, and gives the last record."""
    before = contents(prefix)
    env = {"HOME": home, "XDG_CACHE_HOME": None, "XDG_DATA_HOME": None} | (env or {})
    env |= {"PYTHONDONTWRITEBYTECODE": None, "POCL_CACHE_DIR": None}

    def parboil(line):
        return run(prefix / "bin/parboil", *line.split(), cwd=home, env=env, **options).stdout

    assert parboil("run sad opencl_base default --samples 1").endswith("Pass\n")
    parboil("batch --version cpu --dataset tiny --samples 1 -o results.jsonl")
    parboil("report results.jsonl -o report.html")
    assert "3 pass" in (home / "report.html").read_text()

    np.save(home / "image.npy", np.arange(400, dtype=np.float32).reshape(20, 20))
    parboil("dataset add conv2d mine image.npy --mask box:3")
    record = json.loads(parboil("run conv2d cpu mine --samples 1 --json"))
    assert (record["status"], record["golden"]) == ("pass", True)
    assert contents(prefix) == before
    return record


def test_a_staged_install_serves_users_and_programs(tmp_path, executable, root):
    source = copy_built_source(tmp_path / "source", executable)
    prefix = tmp_path / "a prefix"
    make(source, "install", f"PREFIX={prefix}", f"DESTDIR={tmp_path}/stage", umask=0o077)
    assert not prefix.exists()
    Path(f"{tmp_path}/stage{prefix}").rename(prefix)
    shutil.rmtree(source)
    assert all(path.stat().st_mode & 0o004 for path in prefix.rglob("*"))

    use_installed(prefix, tmp_path)

    search = {"PKG_CONFIG_PATH": prefix / "lib/pkgconfig"}
    flags = shlex.split(run("pkg-config", "--cflags", "--libs", "parboil", env=search).stdout)
    for compiler in ("cc", "c++"):
        program = root / "tests/programs/classic.c"
        run(compiler, "-Wall", "-Wextra", "-Werror", program, *flags, cwd=tmp_path)
        output = run(tmp_path / "a.out", "-i", "a,b", "--", "rest").stdout
        assert output.startswith("2 inputs, then rest\n")
        assert " -nothing" in output


@pytest.mark.slow
def test_an_ordinary_user_runs_what_the_archive_installs(root):
    if os.geteuid() != 0 or not (root / "build/venv").exists():
        pytest.skip("needs root, to become another user, and `make setup`")
    with tempfile.TemporaryDirectory() as name:  # pytest's own folders are private.
        scratch = Path(name)
        scratch.chmod(0o755)
        clone = copy_source(scratch / "clone")
        run("git", "init", cwd=clone)
        run("git", "add", ".", cwd=clone)
        run("git", "-c", "user.name=test", "-c", "user.email=", "commit", "-m", "All", cwd=clone)
        commit = run("git", "rev-parse", "HEAD", cwd=clone).stdout[:12]
        make(clone, "dist")
        run("tar", "-xf", *clone.glob("build/*.tar.gz"), cwd=scratch)

        (source,) = scratch.glob("parboil-*")
        make(source, "install", f"PREFIX={scratch}/prefix", f"VENV={root}/build/venv", "CFLAGS=-O0")
        shutil.rmtree(source)
        shutil.rmtree(clone)

        home = scratch / "home"
        home.mkdir()
        os.chown(home, NOBODY, NOBODY)
        user = {"user": NOBODY, "group": NOBODY, "extra_groups": []}
        env = {"PARBOIL_PYTHON": None, "PATH": os.defpath}
        assert use_installed(scratch / "prefix", home, env, **user)["build"]["commit"] == commit
