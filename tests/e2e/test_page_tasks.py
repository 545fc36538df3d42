"""What a reader does with the page, on real reports."""

import struct
from pathlib import Path

import pytest

from browsers import click, each, open_page
from generated import failed, result, write
from support import SOURCE, needs_backend, needs_tool, wait_until

pytestmark = needs_tool("chromium", "chromedriver")
REFERENCE = SOURCE / "results/reference"
PAYOFF = REFERENCE / "h100-payoff.json"


@pytest.fixture(params=["chromium", "firefox"])
def browser(request):
    return request.getfixturevalue(request.param)


def visit(vbench, browser, report=PAYOFF, view=""):
    vbench("report -o page.html", report)
    browser.get("about:blank")
    browser.get(Path("page.html").resolve().as_uri() + view)


def backends_in_table(browser):
    return {case.split("/")[0] for case in each(browser, "#results td:first-child")}


def caption(browser, figure):
    return each(browser, f"#{figure} p")[0]


@needs_backend("openmp")
def test_every_preset_has_a_decision_and_a_chart_for_each_headline(vbench, browser):
    reports = [REFERENCE / f"h100-{name}.json" for name in ("payoff", "node", "loop")]
    for preset in ("quick", "stream", "scaling", "patterns", "ci"):
        backends = "" if preset == "scaling" else "--backend serial,openmp"
        vbench(f"--preset {preset} {backends} --n 1e3,1e4 --samples 3 --rounds 1 -o {preset}.json")
        reports.append(f"{preset}.json")
    for report in reports:
        visit(vbench, browser, report)
        assert " at n = " in each(browser, ".decision")[0]
        for index, text in enumerate(each(browser, ".go", "node.parentNode.textContent")):
            browser.find_elements("css selector", ".go")[index].click()
            shown = browser.execute_script("return document.activeElement.id")
            assert shown != "results" or text.startswith(("Left out", "Some work")), text


def test_the_view_follows_the_filters_and_lives_in_the_address(vbench, browser):
    visit(vbench, browser)
    assert "98% of its job moving the data" in each(browser, ".decision")[0]
    assert "No GPU gets ahead" in caption(browser, "whole-job")
    assert "changes along the line of mpi (gather, shared)" in caption(browser, "whole-job")
    assert "ahead from about 1.5e4" in caption(browser, "bandwidth")
    assert "ahead from about 86" in caption(browser, "intensity")
    click(browser, "#results th:nth-child(7) button")
    others = set(each(browser, "input:checked", "node.value")) - {"serial", "cuda", "cuda-unified"}
    for backend in (*others, "cuda-unified"):
        click(browser, f"input[value={backend}]")
    assert backends_in_table(browser) == {"serial", "cuda"}
    assert "A GPU is ahead from" in caption(browser, "whole-job")
    assert "cuda zero-copy takes 33.4 ms, and serial takes 106 ms" in each(browser, ".decision")[0]
    browser.refresh()
    assert backends_in_table(browser) == {"serial", "cuda"}
    assert each(browser, "#results th[aria-sort]") == ["total"]
    browser.back()
    wait_until(lambda: backends_in_table(browser) == {"serial", "cuda", "cuda-unified"})
    assert each(browser, "input:checked", "node.value") == ["serial", "cuda", "cuda-unified"]
    click(browser, ".reset")
    click(browser, "#filter-transfer option[value=pinned]")
    assert backends_in_table(browser) >= {"serial", "openmp", "mpi", "cuda", "thrust"}
    assert "openmp-target" not in backends_in_table(browser)
    browser.find_element("id", "find").send_keys("nothing like it")
    assert "No result passes" in each(browser, "#in-view")[0]
    browser.find_element("css selector", ".reset").send_keys(" ")
    assert len(each(browser, "#results tbody tr")) == 275


def test_what_went_wrong_stands_at_the_top(vbench, chromium):
    rounds = [1, 1.004, 0.996, 1.002, 0.998]
    write("base.json", [result("cpu/add/f64/n=5", rounds)])
    results = [
        result("cpu/add/f64/n=5", [2 * time for time in rounds]),
        result("offload/add/f64/n=5", 3.0, device=0),
        failed("gpu/add/f64/n=5", "skipped"),
    ]
    open_page(vbench, chromium, results, "--baseline base.json")
    assert each(chromium, "#findings .alert") == [
        "The gate failed on 1 verdict: cpu/add/f64/n=5 takes 2 times as long.",
        "1 case of offload ran on the host, not on a GPU.",
        "1 case of gpu skipped: a test reason",
    ]
    assert {"at least", "at most"} <= set(each(chromium, "#comparison th"))
    open_page(vbench, chromium, [result("cpu/add/f64/n=1000000", 2e-3)])
    assert (
        "takes 2.00 ms for add f64 at n = 1e6, and computes at 12.0 GB/s"
        in each(chromium, ".decision")[0]
    )


def test_many_series_are_told_apart(vbench, chromium):
    results = [
        result(f"backend{backend}/add/f64/n={n}/threads={threads}", 1 / threads)
        for backend in range(14)
        for n in (10, 20)
        for threads in (1, 2)
    ]
    open_page(vbench, chromium, results)
    looks = "Chart.getChart(node).legend.legendItems.map((i) => `${i.fillStyle} ${i.pointStyle} ${i.rotation}`)"
    (legend,) = each(chromium, "#scaling canvas", looks)
    assert len(set(legend)) == 28


def test_a_phone_shows_the_numbers(vbench, chromium):
    phone = {"width": 390, "height": 800, "deviceScaleFactor": 1, "mobile": False}
    chromium.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", phone)
    visit(vbench, chromium)
    assert each(chromium, "html", "node.scrollWidth <= innerWidth") == [True]
    in_sight = (
        "node.offsetWidth && node.getBoundingClientRect().right < 390 ? node.textContent : ''"
    )
    assert {"compute", "total"} <= set(each(chromium, "#results th", in_sight))
    tooltip = """((chart) => {
        chart.tooltip.setActiveElements([{datasetIndex: 5, index: 10}], {x: 0, y: 0});
        chart.update();
        const {x, width, body} = chart.tooltip;
        return [x >= 0 && x + width <= chart.width, body[0].lines];
    })(Chart.getChart(node))"""
    assert each(chromium, "#bandwidth canvas", tooltip) == [[True, ["elements: 1e8", "GB/s: 3091"]]]


def test_exports_fit_a_slide_and_have_units(vbench, chromium):
    visit(vbench, chromium)
    click(chromium, "#theme")
    for selector in ("#whole-job .png", "#whole-job .csv", "#results .csv"):
        click(chromium, selector)
    png, chart, table = map(Path, ("whole-job.png", "whole-job.csv", "results.csv"))
    wait_until(lambda: all(path.exists() and path.stat().st_size for path in (png, chart, table)))
    assert struct.unpack(">II", png.read_bytes()[16:24]) == (1920, 1080)
    assert '"time (s)"' in chart.read_text() and '"compute (s)"' in table.read_text()
