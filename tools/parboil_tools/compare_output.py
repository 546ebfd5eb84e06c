"""Checks an output that was made elsewhere, and says where and by how much it differs."""

from dataclasses import asdict
from pathlib import Path

from .comparison import FilterJudge, Judge, SadJudge
from .errors import CommandError, Parser, Status
from .folders import find_golden, read_description
from .options import add_benchmark_options, given_options
from .problems import INPUT_NAMES, SadProblem, read_problem


def _parser() -> Parser:
    parser = Parser(prog="parboil compare-output", description=__doc__)
    parser.add_argument("benchmark", choices=INPUT_NAMES)
    parser.add_argument("dataset", type=Path)
    parser.add_argument("output", type=Path, help="a file in the format that -o writes")
    parser.add_argument("--golden", type=Path, metavar="FILE", help="default: the dataset's own")
    parser.add_argument("--picture", type=Path, metavar="FILE.png", help="draw where it differs")
    add_benchmark_options(parser)
    return parser


def _judge_output(judge: Judge, output: Path, golden: Path | None, picture: Path | None) -> bool:
    try:
        difference = judge.compare(judge.read(output), judge.read(golden) if golden else None)
    except CommandError as error:  # A result that is cut short or misshapen is a wrong result.
        print(error)
        return False
    passed = not difference.wrong.any()
    print(f"All {difference.wrong.size} values agree" if passed else judge.report(difference))
    if picture:
        from . import drawing  # Pillow is needed for this alone.

        drawing.save(drawing.differences(*judge.wrong_pixels(difference)), picture)
    return passed


def main(argv: list[str]) -> int:
    arguments = _parser().parse(argv)
    if arguments.picture and arguments.picture.suffix.lower() != ".png":
        raise CommandError(
            f"--picture writes a PNG, so end {arguments.picture} in .png", Status.BAD_USAGE
        )
    arguments.output.stat()  # A mistyped name is reported before the oracle's work, not after.
    description = read_description(arguments.dataset)
    own, given = description.options(), given_options(arguments)
    problem = read_problem(arguments.benchmark, description.inputs, own | given)

    # A golden is for the dataset's own options. For others, the oracle judges alone.
    golden = None
    if asdict(problem.options) == asdict(type(problem.options)()) | own:
        golden = arguments.golden or find_golden(arguments.dataset)

    judge = SadJudge(problem) if isinstance(problem, SadProblem) else FilterJudge(problem)
    passed = _judge_output(judge, arguments.output, golden, arguments.picture)
    print("Pass" if passed else "Mismatch")
    return Status.DONE if passed else Status.MISMATCH
