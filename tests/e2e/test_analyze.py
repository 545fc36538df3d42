"""The analyses recover what the generated data was made from."""

import itertools
import shlex

import pytest

from generated import lone, result, system, write
from models import payoff


def analysis(vbench, results):
    (only,) = vbench.json("analyze --json", write("r.json", results))["analyses"]
    return only


def row(found, table, **fields):
    (only,) = [entry for entry in found["tables"][table] if fields.items() <= entry.items()]
    return only


def brackets(estimate, truth, within=0.25):
    return estimate["low"] <= truth <= estimate["high"] and estimate["value"] == pytest.approx(
        truth, rel=within
    )


def test_fastest_and_break_even(vbench):
    found = analysis(vbench, payoff())
    winners = {
        metric: [
            r["backend"]
            for r in found["tables"]["fastest"]
            if (r["problem"], r["metric"]) == ("add f64", metric)
        ]
        for metric in ("compute", "total")
    }
    assert winners == {"compute": ["cpu"] * 2 + ["gpu"] * 4, "total": ["cpu"] * 3 + ["gpu"] * 3}
    # 249 us of latency against a gain of 24 B * (1/10 - 1/20 - 1/1000) ns an element.
    assert brackets(row(found, "break_even", metric="total")["n"], 249e-6 / 1.176e-9)
    # 1.2 s of transfer against 2 ms a link.
    assert brackets(row(found, "break_even_intensity")["k"], 1.2 / 1.98e-3)
    text = " ".join(finding["text"] for finding in found["findings"])
    assert (
        "cpu (tuned" in text
        and "context 300 ms, pinning 200 ms" in text
        and "measured up to 1e8" in text
    )


def test_a_slow_link_never_pays_but_resident_data_does(vbench):
    found = analysis(vbench, payoff(link=2e9))
    assert (
        row(found, "break_even", metric="total").items() >= {"verdict": "never", "n": None}.items()
    )
    assert row(found, "repayment")["operations"]["value"] == 6  # 1.2 s over 0.2376 s an operation
    assert (
        "never beats the best CPU backend, in this range (n = 1000 to 1e8)"
        in vbench("analyze r.json").stdout
    )


def test_a_portable_model_is_set_beside_the_native_one_on_its_own_device(vbench):
    add = "add/f64/n=1000000"
    results = [
        result(f"gpu/{add}", 1e-3, 0.01),
        result(f"gpu/{add}/variant=naive", 2e-3, 0.01),
        result(f"gpu-cl/{add}", 1.5e-3, 0.01),
        result(f"gpu-cl/{add}/variant=naive", 6e-3, 0.01),
        result(f"gpu-cl/{add}/transfer=pageable", 1.6e-3, 0.1),
        result(f"gpu-cl/{add}/device=1", 1e-4, 0.01, device_name="Another GPU"),
        result(f"cpu/{add}", 10e-3, threads=8),
        result(f"cpu-std/{add}", 40e-3, threads=8),
        result(f"cpu-std/{add}/threads=2", 20e-3),
    ]
    reaches = {"gpu": "native", "gpu-cl": "portable", "cpu": "native", "cpu-std": "portable"}
    machine = system("n1", gpus=1, backends={name: {"reach": r} for name, r in reaches.items()})
    (found,) = vbench.json("analyze --json", write("r.json", results, [machine]))["analyses"]
    costs = {
        (r["id"].replace(f"/{add}", ""), r["metric"]): round(r["cost"]["value"], 2)
        for r in found["tables"]["portability"]
    }
    assert costs == {
        ("gpu-cl", "compute"): 1.5,
        ("gpu-cl", "total"): 1.05,
        ("gpu-cl/variant=naive", "compute"): 3,
        ("gpu-cl/variant=naive", "total"): 1.33,
        ("cpu-std", "compute"): 4,
    }
    assert any("take: gpu-cl 1.50x" in finding["text"] for finding in found["findings"])


def test_steps_are_measured_by_size_and_start(vbench):
    """A step saves 9 ns an element. The trip costs 200 ns an element, and a cold start 1 s."""
    results = []
    for n, start, steps in itertools.product((100, 10**6), ("warm", "cold"), (1, 10, 100, 1000)):
        axes = (
            f"add/f64/n={n}" + "/start=cold" * (start == "cold") + f"/steps={steps}" * (steps > 1)
        )
        cpu = result(f"cpu/{axes}", 10e-9 * n)
        gpu = result(f"gpu/{axes}", 1e-9 * n, 100e-9 * n, 100e-9 * n)
        cpu["seconds"]["total"] = result("x/add/f64/n=1", 10e-9 * n * steps)["seconds"]["total"]
        whole = (200 + steps) * 1e-9 * n + (start == "cold")
        gpu["seconds"]["total"] = result("x/add/f64/n=1", whole)["seconds"]["total"]
        results += [cpu, gpu]
    found = analysis(vbench, results)
    cold = "add f64 from a cold start"
    for problem, n, steps in [("add f64", 100, 23), ("add f64", 10**6, 23), (cold, 10**6, 134)]:
        assert brackets(row(found, "break_even_steps", problem=problem, n=n)["steps"], steps, 0.01)
    assert row(found, "break_even_steps", problem=cold, n=100)["verdict"] == "never"
    texts = [finding["text"] for finding in found["findings"]]
    assert any("not within 1000 at n = 100; about 130 at n = 1e6" in text for text in texts)
    assert not any("over 10 steps" in text for text in texts)


def test_fits_and_plateaus(vbench):
    found = analysis(vbench, payoff())
    for case, phase, latency, gbs in [
        ("gpu", "upload", 100e-6, 20),
        ("gpu", "compute", 50e-6, 1000),
        ("cpu", "compute", 1e-6, 10),
    ]:
        fit = row(found, "fits", case=f"{case}/add/f64", phase=phase)
        assert (fit["latency_seconds"]["value"], fit["bandwidth_gbs"]["value"]) == pytest.approx(
            (latency, gbs), rel=1e-3
        )
    plateaus = {r["level"]: r["bandwidth_gbs"]["value"] for r in found["tables"]["plateaus"]}
    assert plateaus == pytest.approx({"L2": 240e3 / 3.4e3, "memory": 10}, rel=1e-3)


def test_blocks_scaling_and_gains(vbench):
    found = analysis(vbench, payoff())
    assert row(found, "blocks").items() >= {"best": "256", "ties": "128", "worst": "32"}.items()
    eight = row(found, "scaling", cores=8)
    assert (
        brackets(eight["speed_up"], 4, 0.01)
        and brackets(eight["efficiency_percent"], 50, 0.01)
        and eight["saturates_at"] == 4
    )
    assert brackets(row(found, "gains", change="tuning")["gain"], 1.5, 0.01)
    assert brackets(row(found, "gains", change="pinning")["gain"], 0.48265 / 0.12265, 0.01)


def test_a_lone_sample_supports_no_finding(vbench):
    found = analysis(
        vbench, [result("cpu/add/f64/n=5", 1.0), lone(result("other/add/f64/n=5", 3.0))]
    )
    assert [finding["topic"] for finding in found["findings"]] == ["lone"]
    assert found["tables"] == {"lone": [{"id": "other/add/f64/n=5"}]}
    assert "--samples 5" in found["gaps"][0]["command"]


@pytest.mark.parametrize(
    "unfair",
    [result("ranks/add/f64/n=5", 0.1), result("ranks/add/f64/n=5/sync=none", 0.1, method=2)],
    ids=["an earlier method", "no synchronisation"],
)
def test_only_like_steps_race(vbench, unfair):
    results = [unfair, result("cpu/add/f64/n=5", 1.0), result("ranks/add/f64/n=5", 2.0, method=2)]
    assert "cpu (tuned) leads ranks (tuned) by 2.00x" in analysis(vbench, results)["headlines"][0]


def test_weak_scaling(vbench):
    results = [
        result(f"ranks/add/f64/n=1000/ranks={ranks}/scaling=weak", time, n=1000 * ranks)
        for ranks, time in {1: 1.0, 4: 1.25}.items()
    ]
    four = row(analysis(vbench, results), "scaling", cores=4)
    assert (
        four["scaling"] == "weak"
        and brackets(four["efficiency_percent"], 80, 0.01)
        and four["saturates_at"] is None
    )


def test_what_is_missing_comes_with_a_command_that_plans(vbench):
    found = analysis(vbench, [result("cpu/add/f64/n=5", 1.0)])
    assert found["findings"] == [] and len(found["gaps"]) == 12
    for gap in found["gaps"]:
        vbench(shlex.join(shlex.split(gap["command"])[1:]), "--dry-run")


def test_unlike_machines_are_kept_apart(vbench):
    write(
        "r.json",
        [result("cpu/add/f64/n=5", 1.0, node=node) for node in "abc"],
        [system("c", "Other CPU")],
    )
    assert sorted(a["systems"] for a in vbench.json("analyze r.json --json")["analyses"]) == [
        ["a-abc", "b-abc"],
        ["c-abc"],
    ]
