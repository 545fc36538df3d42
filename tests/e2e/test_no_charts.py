"""A build without Chart.js still gives a page."""

import pytest

from generated import result, write
from support import BUILD


@pytest.mark.skipif(
    "chart.js/" in (BUILD / "CMakeCache.txt").read_text(), reason="this build has Chart.js"
)
def test_the_page_and_the_command_say_so(vbench):
    finished = vbench("report -o -", write("r.json", [result("cpu/add/f64/n=5", 1.0)]))
    assert "no Chart.js" in finished.stderr
    assert "<script></script>" in finished.stdout and "cpu/add/f64/n=5" in finished.stdout
