"""STREAM's table, by STREAM's rule."""

import re
from pathlib import Path

import pytest

from generated import result, system, write
from support import needs_backend, plugin, wait_until

SMALL_CACHE = {"HWLOC_SYNTHETIC": "pack:1 l3:1(size=1MiB) core:2 pu:1"}
HEADING = "Function    Best Rate MB/s  Avg time     Min time     Max time"


def rows_in(text):
    rows = re.findall(r"^(Copy|Scale|Add|Triad): +(.*)", text, re.MULTILINE)
    return {name.lower(): [float(cell) for cell in cells.split()] for name, cells in rows}


@needs_backend("openmp")
def test_the_preset_ends_with_the_figure_to_quote(vbench):
    out = vbench(
        "--preset stream --backend serial,openmp --samples 5 -o r.json", env=SMALL_CACHE
    ).stdout
    assert out.endswith(vbench("show r.json --format stream").stdout) and out.count(HEADING) == 1
    results = {
        (r["op"], r["variant"]): r
        for r in vbench.load("r.json")["results"]
        if r["backend"] == "openmp"
    }

    def best_rate(op, variant):
        each = results[op, variant]
        return each["bytes"]["compute"] / min(each["seconds"]["compute"]["samples"][0]) / 1e6

    assert list(rows_in(out)) == ["copy", "scale", "add", "triad"]
    for op, (rate, average, least, most, tuned) in rows_in(out).items():
        samples = results[op, "simd"]["seconds"]["compute"]["samples"][0]
        assert [rate, tuned] == pytest.approx(
            [best_rate(op, "simd"), best_rate(op, "tuned")], abs=0.1
        )
        assert [average, least, most] == pytest.approx(
            [sum(samples) / 5, min(samples), max(samples)], abs=1e-6
        )
    assert (
        out.splitlines()[-1]
        == f"The figure to quote: STREAM triad {best_rate('triad', 'simd'):.0f} MB/s."
    )


@pytest.mark.parametrize("variants", ["naive,simd", "simd,naive"])
def test_the_loop_built_for_this_cpu_is_quoted(vbench, variants):
    vbench(f"--backend serial --op triad --variant {variants} --n 1e5 --samples 3 -o r.json")
    (simd,) = [r for r in vbench.load("r.json")["results"] if r["variant"] == "simd"]
    rate = rows_in(vbench("show r.json --format stream").stdout)["triad"][0]
    assert rate == pytest.approx(2.4 / simd["seconds"]["compute"]["min"], abs=0.1)


def test_a_plugin_without_a_textbook_variant_runs_its_own(vbench):
    flags = (
        f"--preset stream --plugin '{plugin('paced')}' --backend paced --op add --n 100 --samples 2"
    )
    assert [each["status"] for each in vbench.results(flags)] == ["ok"]


@pytest.mark.parametrize(
    ("tuned", "details", "why"),
    [
        (0.01, {"stores": "streaming"}, "2.00x as fast: it does not read its output"),
        (0.01, {}, "2.00x as fast: it keeps more"),
        (0.02, {"stores": "streaming"}, "1.00x as fast: both are at"),
        (0.04, {}, "0.50x as fast: noise"),
    ],
)
def test_the_reason_fits_the_figures(vbench, tuned, details, why):
    case = "cpu/triad/f64/n=10000000"
    path = write(
        "r.json", [result(case, tuned, details=details), result(f"{case}/variant=naive", 0.02)]
    )
    assert why in vbench(f"show {path} --format stream").stdout


def test_small_arrays_give_no_figure_to_quote(vbench):
    node = {**system("n1"), "cpu": {"caches": [{"total_bytes": 20_000_001}]}}
    path = write("r.json", [result("cpu/triad/f64/n=10000000/variant=naive", 0.02)], [node])
    assert vbench(f"show {path} --format stream").stdout.splitlines()[-1].startswith("No figure")


def test_a_tuned_figure_never_passes_for_streams(vbench):
    path = write("r.json", [result("cpu/triad/f64/n=10000000", 0.02)])
    assert "--preset stream" in vbench.error(f"show {path} --format stream")


def test_a_floor_for_the_tuned_loop_spares_the_textbook_one(vbench):
    case = "cpu/triad/f64/n=10000000"
    results = [result(case, 0.01), result(f"{case}/variant=naive", 0.02)]
    path = write("r.json", results, sweeps=[{}, {"variant": ["textbook"]}])
    vbench(f"fleet {path} --min-bandwidth cpu/triad=20")
    vbench(f"fleet {path} --min-bandwidth {case}/variant=naive=20", code=1)


@pytest.mark.skipif(
    not Path("/sys/kernel/mm/transparent_hugepage").exists(), reason="no huge pages"
)
@pytest.mark.parametrize(("pages", "asked"), [("huge", True), ("system", False)])
def test_only_huge_pages_are_asked_for(vbench, pages, asked):
    run = vbench.start(f"--backend serial --op copy --n 100MB --pages {pages} --soak 60 -o r.json")

    def flags_of_the_arrays():
        workers = [pid for pid, words in vbench.processes().items() if "measure" in words]
        maps = "".join(Path(f"/proc/{pid}/smaps").read_text() for pid in workers)
        found = re.findall(r"^Rss: +(\d+) kB.*?^VmFlags:(.*?)$", maps, re.MULTILINE | re.DOTALL)
        return next(
            (flags.split() for kilobytes, flags in found if 195_000 < int(kilobytes) < 205_000),
            None,
        )

    try:
        assert ("hg" in wait_until(flags_of_the_arrays)) == asked
    finally:
        run.terminate()
        run.communicate()
