import io

import pytest

import evalwidgets as ew


@pytest.fixture
def read():
    """Read text or bytes as a file, and give each column as a list with None for gaps."""

    def read(content, columns=None, **options):
        file = io.BytesIO(content.encode() if isinstance(content, str) else content)
        frame = ew.read_predictions(file, columns, **options)
        return frame.astype(object).where(frame.notna(), None).to_dict("list")

    return read
