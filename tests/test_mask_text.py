"""Masks in text files, as people type them and spreadsheets save them."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from parboil_tools.errors import CommandError
from parboil_tools.importing import mask_text

MASK = [[0.5, -1.25, 2], [0, 4, 0.125]]
SAME_MASK = {
    "spaces": "0.5 -1.25 2\n0 4 0.125\n",
    "aligned": "  0.5  -1.25\t2   \n  0     4     0.125",
    "commas": "0.5,-1.25,2\n0,4,0.125\n",
    "commas and spaces": "0.5, -1.25, 2,\n0,4, 0.125,\n",
    "semicolons": "0.5;-1.25;2\n0;4;0.125\n",
    "decimal commas": "0,5;-1,25;2\n0;4;0,125\n",
    "decimal commas and tabs": "0,5\t-1,25\t2\n0\t4\t0,125\n",
    "decimal commas and spaces": "0,5 -1,25 2\n0 4 0,125\n",
    "decimal commas and commas": "0,5, -1,25, 2\n0, 4, 0,125\n",
    "decimal commas in quotes": '"0,5","-1,25",2\n0,4,"0,125"\n',
    "tabs": "0.5\t-1.25\t2\n0\t4\t0.125\n",
    "windows": "\ufeffsep=;\r\n0,5;-1,25;2\r\n0;4;0,125\r\n",
    "mark before a number": "\ufeff0.5,-1.25,2\r0,4,0.125\r",
    "blank lines": "\n\n0.5 -1.25 2\n \n0 4 0.125\n\n",
    "title": "My 3 x 2 filter, sigma 1.5\n\n0.5,-1.25,2\n0,4,0.125\nSaved 2024-01-31\n",
    "title with a semicolon": "Größe 3x2; Sigma 1,5;;\n0,5;-1,25;2\n0;4;0,125\n",
    "away from the corner": ";;;;\n;Filter;;;\n;0,5;-1,25;2;\n;0;4;0,125;\n;;;;\n",
    "labels": ",left,mid,right\ntop,0.5,-1.25,2\nbottom,0,4,0.125\n",
    "numbered": ",0,1,2\n0,0.5,-1.25,2\n1,0,4,0.125\n",
    "numbered rows": '"","V1","V2","V3"\n"1",0.5,-1.25,2\n"2",0,4,0.125\n',
    "comments": "# 1 2 3\n0.5 -1.25 2  # top\n0 4 0.125\n",
    "fractions": "1/2 \N{MINUS SIGN}5/4 +2\n0. 4e0 1.25E-01\n",
    "python": "[[0.5, -1.25, 2], [0, 4, 0.125]]",
    "numpy": "[[ 0.5   -1.25   2.   ]\n [ 0.     4.     0.125]]",
    "matlab": "h = [0.5 -1.25 2; 0 4 0.125];",
    "c": "float mask[2][3] = {\n  {.5f, -1.25f, 2},\n  {0, 4, .125f},\n};",
}
REFUSED = {
    "1,5\n2,5\n": "`1,5` in line 1 may be two numbers or one",
    "1;2,500\n3;4\n": "`2,500` in line 1 may mark decimals or thousands",
    "1;2.500\n3;4\n": "`2.500` in line 1 may mark decimals or thousands",
    "1.234,5;2\n3;4\n": "line 1 has `1.234,5`",
    "1 2 1\n2 4\n": "line 2 has 2 number(s), but line 1 has 3",
    "1 2 l\n2 4 2\n1 2 1\n": "line 1 has `l`",
    "1;2;1\n2;4;2\n#DIV/0!;#DIV/0!;1\n": "line 3 has `#DIV/0!`",
    "1\t\t1\n2\t\t2\n": "cell 2 of line 1 is empty",
    "1 2\nsecond mask\n3 4\n": "line 2 has `second`",
    "1/0 1\n": "line 1 has `1/0`",
    "just words\n": "no row of numbers",
    "": "no row of numbers",
    "PK\3\4\0\0": "save it as CSV",
}


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    path = tmp_path_factory.mktemp("masks") / "mask.txt"

    def read_text(text, encoding="utf-8"):
        path.write_bytes(text.encode(encoding))
        return mask_text.read(path)

    return read_text


@pytest.mark.parametrize("form", SAME_MASK)
def test_every_form_gives_the_same_mask(read, form):
    assert read(SAME_MASK[form]).tolist() == MASK


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
def test_a_spreadsheets_unicode_text(read, encoding):
    text = "\ufeffGau\u00df\t\r\n0,5\t\u22121\r\n2\t3\r\n"
    assert read(text, encoding).tolist() == [[0.5, -1], [2, 3]]


@pytest.mark.parametrize(
    ("text", "mask"),
    [
        ("7", [[7]]),
        ("1,2,1", [[1, 2, 1]]),
        ("1,0\n0,-1", [[1, 0], [0, -1]]),
        ("1, 2\n3, 4", [[1, 2], [3, 4]]),
        ("[[1,2],[3,4]]", [[1, 2], [3, 4]]),
        ("1,2,1;2,4,2", [[1, 2, 1], [2, 4, 2]]),
        ("0,25\n1\n0,25", [[0.25], [1], [0.25]]),
        ("1,125;0,5", [[1.125, 0.5]]),
        ("0,1,2\n3,4,5\n6,7,8", [[0, 1, 2], [3, 4, 5], [6, 7, 8]]),
    ],
)
def test_commas_that_have_one_reading(read, text, mask):
    assert read(text).tolist() == mask


@pytest.mark.parametrize("text", REFUSED)
def test_a_refusal_names_the_cause(read, text):
    with pytest.raises(CommandError, match=r"mask\.txt") as refusal:
        read(text)
    assert REFUSED[text] in str(refusal.value)


@given(
    shape=st.tuples(st.integers(1, 6), st.integers(3, 6)),
    seed=st.integers(0, 1000),
    marks=st.sampled_from([",.", ";.", ";,", "\t.", "\t,", " .", " ,"]),
    style=st.sampled_from(["{:.4f}", "{:.18e}", "{:.0f}", "{:8.2f}"]),
)
def test_written_weights_are_read_back(read, shape, seed, marks, style):
    separator, decimal = marks
    weights = np.random.default_rng(seed).normal(0, 20, shape)
    cells = [[style.format(weight) for weight in row] for row in weights]
    text = "\n".join(separator.join(row).replace(".", decimal) for row in cells)
    assert read(text).tolist() == [[float(cell) for cell in row] for row in cells]


@given(st.text('0123,,;.. \t\n\n-e/"[]#x=', max_size=30))
def test_any_text_gives_a_mask_or_a_message(read, text):
    try:
        mask = read(text)
    except CommandError:
        return
    assert (mask.ndim, mask.dtype) == (2, np.float64)
    assert mask.size > 0
