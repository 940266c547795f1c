import pytest

from course_utils import plots


@pytest.fixture(autouse=True, scope="session")
def _course_style():
    plots.use_style()
