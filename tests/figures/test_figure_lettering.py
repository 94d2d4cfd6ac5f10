import pytest
from hypothesis import given
from hypothesis import strategies as st
from matplotlib.textpath import TextPath

from evalwidgets.figures.lettering import PT_PER_PX, measure, outline, printable, shorten, text_style, wrap

names = st.text("Wil -_0é", max_size=60)


@pytest.mark.parametrize("bold", [False, True])
@pytest.mark.parametrize("text", ["Sensitivity ≥ 0.35", "Größe (1 − p)", "здоров"])
def test_widths_and_outlines_agree_with_matplotlib(text, bold):
    expected = TextPath((0, 0), text, prop=text_style(text, 100 / PT_PER_PX, bold)["fontproperties"]).get_extents()
    assert measure(text, 100, bold) == pytest.approx(expected.x1, rel=0.03)
    assert 100 * outline(text, bold)[0].get_extents().size == pytest.approx(expected.size, rel=0.02)


@given(names, st.floats(15, 300))
def test_wrapping_fits_and_loses_only_spaces(text, width):
    lines = wrap(text, width, 12)
    assert all(measure(line, 12) <= width + 1e-5 for line in lines)
    assert "".join(lines).replace(" ", "") == text.replace(" ", "")


@given(names, st.floats(0, 300))
def test_shortening_fits(text, width):
    assert measure(shorten(text, width, 12), 12) <= width + 1e-5


def test_shortened_names_keep_their_ends():
    short = shorten("random forest with many trees v2", 100, 12)
    assert short.startswith("random")
    assert short.endswith("v2")


def test_a_character_that_no_font_has_is_spelled_out():
    assert printable("a\U0010fffd\tb") == "a[U+10FFFD] b"
