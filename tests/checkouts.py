"""Copies of the source tree, for tests that change it or install from it."""

import os
import shutil

from processes import ROOT, launch

SOURCE = ["Makefile", "parboil", "LICENSE", ".gitattributes", ".gitignore"]
SOURCE += ["benchmarks", "common", "datasets", "make", "suites", "tools"]
EXECUTABLES = ["sad", "conv2d", "separable-conv", "parboil"]


def run(*command, check=True, **options):
    result = launch(*command, **options)
    assert result.returncode == 0 or not check, result.stdout + result.stderr
    return result


def make(folder, *arguments, **options):
    return run("make", f"-j{os.cpu_count()}", *arguments, cwd=folder, **options)


def copy_source(folder):
    folder.mkdir(parents=True)
    run("cp", "-a", *SOURCE, folder, cwd=ROOT)
    return folder


def copy_built_source(folder, executable):
    """With the objects too, so that make has little left to do."""
    for name in EXECUTABLES:
        executable(name, "default")
    shutil.copytree(ROOT / "build/default", copy_source(folder) / "build/default")
    return folder
