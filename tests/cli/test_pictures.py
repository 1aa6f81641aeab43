"""`view` and `export picture`, through the program."""

import struct
import zlib
from xml.etree import ElementTree

import pytest

RACE = "surface booth; race gd lr=0.05, momentum lr=0.01; step 12"


def svg_words(path):
    root = ElementTree.parse(path).getroot()
    return [element.text.strip() for element in root.iter("{http://www.w3.org/2000/svg}text")]


def gif_delays(data):
    """Walks the blocks of a GIF to its trailer, and returns each frame's delay."""
    assert data[:6] == b"GIF89a"
    at = 13 + (3 << (data[10] & 7) + 1)
    delays = []
    while data[at] != 0x3B:
        if data[at : at + 2] == b"\x21\xf9":
            delays.append(struct.unpack_from("<H", data, at + 4)[0])
        at += 2 if data[at] == 0x21 else 11
        while data[at]:
            at += data[at] + 1
        at += 1
    assert at == len(data) - 1
    return delays


def png_first_pixel(data):
    """No filter alters the first pixel."""
    at, packed = 8, b""
    while at < len(data):
        (length,) = struct.unpack_from(">I", data, at)
        if data[at + 4 : at + 8] == b"IDAT":
            packed += data[at + 8 : at + 8 + length]
        at += length + 12
    return zlib.decompress(packed)[1:4]


@pytest.mark.parametrize("paper, is_light", [("dark", False), ("light", True)])
def test_png_is_a_slide_on_the_chosen_paper(ravine, paper, is_light):
    ravine.json(f"{RACE}; view paper {paper}; export picture race.png")
    data = (ravine.folder / "race.png").read_bytes()
    assert struct.unpack_from(">II", data, 16) == (1920, 1080)
    assert (min(png_first_pixel(data)) > 200) == is_light


def test_pdf_is_whole_and_has_a_font(ravine):
    ravine.json(f"{RACE}; view 3d loss; export picture race.pdf")
    data = (ravine.folder / "race.pdf").read_bytes()
    assert data.startswith(b"%PDF") and data.rstrip().endswith(b"%%EOF")
    assert len(data) > 20_000


def test_gif_plays_every_step_of_a_short_run(ravine):
    ravine.json(f"{RACE}; export picture race.gif")
    delays = gif_delays((ravine.folder / "race.gif").read_bytes())
    assert len(delays) == 13
    assert delays[-1] > delays[1] > 1


def test_svg_shows_the_view(ravine):
    ravine.json(f"{RACE}; view rate race; export picture race.svg")
    words = svg_words(ravine.folder / "race.svg")
    assert {"rate", "standings", "step 12"} <= set(words)
    assert "cost surface" not in words


def test_a_name_stays_text_in_svg(ravine):
    table = ravine.table(**{"<b>&\x1b\uffff": [1, 2, 3, 4], "y": [2, 4, 7, 8]})
    ravine.json("step 5; view fit; export picture fit.svg", table)
    assert any(word.startswith("y against <b>&") for word in svg_words(ravine.folder / "fit.svg"))


def test_the_same_script_draws_the_same_picture(ravine):
    for name in "ab":
        ravine.json(f"surface rastrigin; step 20; view 3d; export picture {name}.png")
    assert (ravine.folder / "a.png").read_bytes() == (ravine.folder / "b.png").read_bytes()


def test_a_view_changes_no_number(ravine):
    views = "view step; view zoom in; view cursor 3; export picture p.svg"
    assert ravine.last(f"{RACE}; {views}; step 5") == ravine.last(f"{RACE}; step 5")


def test_nothing_to_draw_leaves_no_file(ravine):
    assert ravine("-e", "export picture p.png").status == 1
    assert not list(ravine.folder.glob("*.png*"))


@pytest.mark.parametrize(
    "words, message",
    [
        ("surfce", "surface"),
        ("loss log", "view log"),
        ("zoom 0", "from 0.001"),
        ("zoom sideways", "usage: view zoom"),
        ("contours maybe", "usage: view contours"),
        ("plane x x", "two different"),
        ("plane x z", "unknown parameter"),
        ("cursor 99", "0 to 12"),
        ("cell left", "`tune`"),
        ("sort file", "`survey"),
    ],
)
def test_a_bad_view_says_what_is_wanted(ravine, words, message):
    outcome = ravine("-e", f"{RACE}; view {words}")
    assert outcome.status == 1 and message in outcome.err
