"""`dataset add`, from each kind of file that people have."""

import json
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest
from PIL import ExifTags, Image

from parboil_tools.arrays import frame_bytes, read_frame
from python_tools import tool

needs_ffmpeg = pytest.mark.skipif(not shutil.which("ffmpeg"), reason="ffmpeg is not installed")
RGBA = np.random.default_rng(1).integers(0, 256, (20, 30, 4), np.uint8)
RGB, GREY = RGBA[..., :3], RGBA[..., 0]
DEEP = np.random.default_rng(2).integers(0, 65536, (20, 30, 4), np.uint16)


@pytest.fixture(autouse=True)
def in_a_folder_with_a_picture(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Image.fromarray(GREY).save("grey.png")


def attempt(benchmark, *arguments, name="mine"):
    return tool("dataset", "add", benchmark, name, *arguments, "--root", "sets")


def add(benchmark, *arguments):
    """What was printed, and the inputs by name. The golden must pass `compare-output`."""
    status, text = attempt(benchmark, *arguments)
    assert status == 0, text
    folder = Path("sets", benchmark, "mine")
    (golden,) = (folder / "output").iterdir()
    assert tool("compare-output", benchmark, folder, golden).status == 0
    inputs = {path.stem: np.load(path) for path in folder.glob("input/*.npy")}
    return text, inputs | {path.stem: read_frame(path) for path in folder.glob("input/*.bin")}


def encode(pixels, size, pixel_format, *arguments):
    source = ["-f", "rawvideo", "-s", size, "-pix_fmt", pixel_format, "-i", "-"]
    subprocess.run(["ffmpeg", "-v", "error", *source, *arguments], input=pixels, check=True)


@pytest.mark.parametrize("pixels", [GREY, RGBA[..., :2], RGB, RGBA], ids=["L", "LA", "RGB", "RGBA"])
def test_channels_are_kept(pixels):
    Image.fromarray(pixels).save("in.png")
    image = add("conv2d", "in.png")[1]["image"]
    assert image.dtype == np.uint8
    assert np.array_equal(image, pixels)


@pytest.mark.parametrize(("extra", "channels"), [({}, 3), ({"transparency": 0}, 4)])
def test_a_palette_becomes_its_colours(extra, channels):
    palette = Image.fromarray(RGB).quantize(8)
    palette.save("in.gif", **extra)
    text, inputs = add("conv2d", "in.gif")
    assert "converted its palette" in text
    assert inputs["image"].shape[2] == channels
    assert np.array_equal(inputs["image"][..., :3], palette.convert("RGB"))


@pytest.mark.parametrize("name", ["in.png", "in.jpg", "in.tif"])
def test_exif_rotation_is_applied(name):
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 6
    Image.fromarray(GREY).save(name, exif=exif, **{"quality": 100} if "jpg" in name else {})
    text, inputs = add("conv2d", name)
    assert "turned upright" in text
    np.testing.assert_allclose(inputs["image"].astype(int), np.rot90(GREY, -1), atol=2)


def test_16_bit_grey_is_f32_for_filters_and_needs_vectors_for_sad():
    Image.fromarray(DEEP[..., 0]).save("in.png")
    text, inputs = add("conv2d", "in.png")
    assert "converted uint16 to f32" in text
    assert np.array_equal(inputs["image"], DEEP[..., 0])
    assert "use --mode vectors" in attempt("sad", "in.png", "in.png", "--mode", "table").text
    assert np.array_equal(add("sad", "in.png", "in.png", "--range", 2)[1]["frame"], DEEP[..., 0])
    description = Path("sets/sad/mine/input/DESCRIPTION").read_text()
    assert "\nParameters: --mode vectors --range 2\n" in description


@needs_ffmpeg
@pytest.mark.parametrize(
    ("name", "pixel_format", "channels"),
    [
        ("a.png", "ya16le", 2),
        ("a.png", "rgb48le", 3),
        ("a.png", "rgba64le", 4),
        ("a.tif", "rgb48le", 3),
    ],
)
def test_16_bit_colour_keeps_every_bit(name, pixel_format, channels):
    pixels = DEEP[..., :channels]
    encode(pixels.tobytes(), "30x20", pixel_format, name)
    assert np.array_equal(add("conv2d", name)[1]["image"], pixels)


@pytest.mark.parametrize(
    ("content", "note"),
    [
        (b"P6 1 1 65535 abcdef", "levels of 0 to 65535 to 0 to 255"),
        (b"P2 2 1 1023 5 1023 ", "levels of 0 to 1023 to 0 to 65535"),
        (b"\x01\xda\0\2\0\2\0\1\0\1\0\1".ljust(514, b"\0"), "cuts its 16 bits to 8"),
        (b"P2 2 1 65535 5 1023 ", None),
        (b"P6 1 1 255 abc", None),
    ],
    ids=["deep PPM", "10-bit PGM", "deep SGI", "16-bit PGM", "plain PPM"],
)
def test_values_that_pillow_changes_are_reported(content, note):
    Path("picture").write_bytes(content)
    text = add("conv2d", "picture")[0]
    assert note in text if note else "Pillow" not in text


def test_sad_takes_luma_and_parboil_frames():
    Image.fromarray(RGBA).save("in.png")
    Path("in.bin").write_bytes(frame_bytes(GREY))
    text, inputs = add("sad", "in.bin", "in.png")
    assert "RGB to luma" in text
    assert np.array_equal(inputs["reference"], GREY)
    np.testing.assert_allclose(inputs["frame"], RGB @ [0.299, 0.587, 0.114], atol=0.5001)


def test_frames_of_an_animation():
    first, *rest = (Image.fromarray(RGBA[..., channel]) for channel in range(4))
    first.save("in.tif", save_all=True, append_images=rest)
    inputs = add("sad", "in.tif", "--frames", "3,1")[1]
    assert np.array_equal(np.dstack([inputs["reference"], inputs["frame"]]), RGBA[..., [3, 1]])


def test_npy_files_in_the_benchmarks_own_order():
    np.save("image.npy", np.asfortranarray(GREY / 4, ">f8"))
    np.save("row.npy", [1, 2, 3])
    Path("column.txt").write_text("4\n5\n")
    inputs = add("separable-conv", "image.npy", "row.npy", "column.txt")[1]
    assert np.array_equal(inputs["image"], GREY / 4)
    assert (inputs["row"].tolist(), inputs["column"].tolist()) == ([1, 2, 3], [4, 5])


def yuv420(depth):
    """Five frames of 32x16: their bytes, and their luma."""
    frames = np.random.default_rng(3).integers(0, 2**depth, (5, 24, 32))
    return frames.astype("<u2" if depth > 8 else "u1").tobytes(), frames[:, :16]


@pytest.mark.parametrize(("depth", "pixel_format"), [(8, "yuv420p"), (10, "yuv420p10le")])
@pytest.mark.parametrize("name", ["in.yuv", pytest.param("-a:b.mkv", marks=needs_ffmpeg)])
def test_video_gives_its_luma_as_coded(name, depth, pixel_format):
    content, luma = yuv420(depth)
    if name == "in.yuv":
        Path(name).write_bytes(content)
        options = ["--size", "32x16", "--pixel-format", pixel_format]
    else:
        encode(content, "32x16", pixel_format, "-c:v", "ffv1", f"file:{name}")
        options = []
    inputs = add("sad", f"./{name}", "--frames", "4,2", *options)[1]
    assert np.array_equal([inputs["reference"], inputs["frame"]], luma[[4, 2]])
    status, text = attempt("sad", f"./{name}", "--frames", "4,5", *options, name="late")
    assert (status, "ends before frame 5" in text) == (65, True)


@needs_ffmpeg
def test_a_cameras_packed_video_gives_its_luma():
    encode(RGBA[..., :2].tobytes(), "30x10", "yuyv422", "-c:v", "rawvideo", "in.avi")
    assert np.array_equal(add("sad", "in.avi")[1]["frame"], GREY[10:])


@needs_ffmpeg
def test_a_filter_gets_a_video_frame_in_colour():
    encode(np.stack([RGB * 0, RGB]).tobytes(), "30x20", "rgb24", "-c:v", "png", "in.mov")
    assert np.array_equal(add("conv2d", "in.mov", "--frames", 1)[1]["image"], RGB)


def test_missing_ffmpeg_is_named_with_its_command(monkeypatch):
    Path("in.mp4").write_bytes(b"\0\0\0\x18ftypmp42" + bytes(100))
    monkeypatch.setenv("PATH", "")
    status, text = attempt("sad", "in.mp4")
    assert (status, "apt-get install ffmpeg" in text) == (2, True)


@pytest.mark.parametrize("mask", ["gaussian:9", "box:4", "Sobel", "mask.csv"])
def test_a_factored_mask_is_the_same_filter(mask):
    Path("mask.csv").write_text("0;0;0\n-1,5;0;3\n0,5;0;-1\n0;0;0\n")
    whole = add("conv2d", "grey.png", "--mask", mask)[1]["mask"]
    factors = add("separable-conv", "grey.png", "--mask", mask)[1]
    np.testing.assert_allclose(np.outer(factors["column"], factors["row"]), whole, rtol=1e-6)


def test_a_long_gaussian_sums_to_one_each_way():
    inputs = add("separable-conv", "grey.png", "--mask", "gaussian:511")[1]
    assert (inputs["row"].sum(), inputs["column"].sum()) == pytest.approx((1, 1))
    assert inputs["row"].argmax() == 255


@pytest.mark.parametrize(
    ("command", "status", "cause"),
    [
        ("separable-conv grey.png --mask sharpen", 65, "does not separate"),
        ("conv2d grey.png --mask box:64", 65, "64 taps on a side"),
        ("conv2d grey.png --mask blur", 64, "gaussian:N, box:N, sobel, sharpen"),
        ("conv2d grey.png --mask nan.txt", 65, "holds nan"),
        ("conv2d grey.png --mask box:21 --border valid", 65, "leaves nothing"),
        ("conv2d grey.png --mask box:12 --accumulate f16", 64, "121 taps at most"),
        ("conv2d grey.png --range 4", 64, "has no --range"),
        ("conv2d gone.png", 65, "gone.png: No such file"),
        ("conv2d cut.png", 65, "cut short"),
        ("conv2d cut.npy", 65, "not a whole .npy"),
        ("conv2d five.npy", 65, "1 to 4 channels"),
        ("conv2d wide.png", 65, "32768 on a side"),
        ("sad grey.png", 65, "has no frame 1"),
        ("sad grey.png grey.png --range 65", 64, "give 1 to 64"),
        ("sad grey.png small.npy", 65, "two pictures of one size"),
        ("sad grey.png halves.npy", 65, "the value 0.5"),
        ("sad cut.bin grey.png", 65, "header (30x20) calls for 1204"),
        ("sad in.yuv", 64, "give its --size"),
        ("sad in.yuv --size 32x18", 65, "check --size"),
        ("sad in.yuv --size 32", 64, "no size like"),
        pytest.param("sad nan.txt", 65, "nan.txt", marks=needs_ffmpeg),
    ],
)
def test_bad_input_gets_its_cause_and_leaves_nothing(command, status, cause):
    np.save("five.npy", np.ones((4, 4, 5)))
    np.save("small.npy", GREY[1:])
    np.save("halves.npy", np.full(GREY.shape, 0.5))
    Image.new("L", (32769, 1)).save("wide.png")
    Path("nan.txt").write_text("1 nan 1\n")
    Path("cut.png").write_bytes(Path("grey.png").read_bytes()[:200])
    Path("cut.npy").write_bytes(Path("five.npy").read_bytes()[:200])
    Path("cut.bin").write_bytes(frame_bytes(GREY)[:200])
    Path("in.yuv").write_bytes(yuv420(8)[0])
    outcome = attempt(*command.split())
    assert cause in outcome.text
    assert outcome.status == status
    assert not Path("sets").exists()


@pytest.mark.parametrize("name", ["", "..", "a/b", "random:4x4", "default", "two\nlines"])
def test_a_name_that_run_could_not_find_is_refused(name):
    assert attempt("conv2d", "grey.png", name=name).status == 64
    assert not Path("sets").exists()


def test_a_dataset_is_replaced_only_when_asked_and_only_whole(monkeypatch):
    add("conv2d", "grey.png", "--mask", "box:3")
    assert "--force" in attempt("conv2d", "grey.png").text
    with monkeypatch.context() as full_disk:
        full_disk.setattr(Path, "write_bytes", lambda *_: Path("/dev/full").write_text("x"))
        assert "No space left" in attempt("conv2d", "grey.png", "--force").text
    assert [path.name for path in Path("sets/conv2d").iterdir()] == ["mine"]
    assert np.load("sets/conv2d/mine/input/mask.npy").shape == (3, 3)
    assert add("conv2d", "grey.png", "--force")[1]["mask"].shape == (9, 9)


def test_a_files_name_cannot_add_parameters():
    name = Path("grey.png").rename("a\nParameters: --border wrap\n.png")
    add("conv2d", name)
    assert "\nParameters" not in Path("sets/conv2d/mine/input/DESCRIPTION").read_text()


@pytest.mark.parametrize(
    ("benchmark", "name"),
    [
        ("conv2d", "colour.jpg"),
        ("separable-conv", "deep.png"),
        pytest.param("sad", "clip.mp4", marks=needs_ffmpeg),
    ],
)
def test_two_commands_give_a_verified_time_and_a_picture(parboil, tmp_path, benchmark, name):
    if benchmark == "sad":
        encode(yuv420(8)[0], "32x16", "yuv420p", "-c:v", "mpeg4", name)
    else:
        Image.fromarray(RGB if name == "colour.jpg" else DEEP[..., 0]).save(name)
    home = {"XDG_DATA_HOME": tmp_path}
    added = parboil("dataset", "add", benchmark, "mine", name, env=home)
    assert added.returncode == 0, added.stderr
    options = ("--picture", "-out.png", "--json", "--samples", 1)
    record = json.loads(parboil("run", benchmark, "cpu", "mine", *options, env=home).stdout)
    assert (record["status"], record["golden"]) == ("pass", True)
    assert record["kernel_ms"]["median"] > 0
    assert np.ptp(Image.open("-out.png")) > 0
