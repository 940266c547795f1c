import pytest

import course_utils as cu
from course_utils.resources import bundled


@pytest.mark.parametrize(
    ("name", "shape"), [("Advertising", (200, 4)), ("portland", (47, 3)), ("tips", (244, 7))]
)
def test_a_table_has_its_published_size(name, shape):
    assert cu.load(name).shape == shape


def test_an_unknown_name_lists_the_tables():
    with pytest.raises(ValueError, match="advertising, anscombe"):
        cu.load("../ads")


def test_every_file_is_credited():
    credits = (bundled("data") / "README.md").read_text(encoding="utf-8")
    assert [p.name for p in bundled("data").glob("*.*") if f"`{p.name}`" not in credits] == [
        "README.md"
    ]
