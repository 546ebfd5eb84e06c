"""Builds tests/toy, a benchmark whose settings are fast, slow or faulty to order."""

import subprocess


def build_toy(root, executable, folder):
    library = executable("sad", "default").parent.parent / "libparboil.a"
    sources = root / "tests/toy"
    with (folder / "kernels.c").open("w") as kernels:
        embed = ["sh", root / "make/embed.sh", "pb_benchmark_sources", sources / "toy.cl"]
        subprocess.run(embed, stdout=kernels, check=True)
    compile_it = ["cc", "-fopenmp", f"-I{root}/common/include", sources / "toy.c", "kernels.c"]
    libraries = [library, "-ljansson", "-lOpenCL", "-lm"]
    subprocess.run([*compile_it, *libraries, "-o", "toy"], cwd=folder, check=True)
    return folder / "toy"
