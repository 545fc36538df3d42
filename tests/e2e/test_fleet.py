"""Node acceptance, on generated deliveries with planted faults."""

import random
import shlex
from pathlib import Path

from generated import failed, result, system, write

CPU = "serial/triad/f64/n=1000000"
GPU = "gpu/triad/f64/n=1000000"


def delivery(count=40, noise=0.01):
    rng = random.Random(1)
    nodes = {f"n{i:02}": {} for i in range(1, count + 1)}
    for node, cases in nodes.items():
        cases[CPU] = result(CPU, 1e-3 * rng.gauss(1, noise), node=node)
        for case in (GPU, f"{GPU}/device=1"):
            cases[case] = result(case, 1e-5 * rng.gauss(1, noise), 1e-3, 1e-3, node=node)
    return nodes


def judge(vbench, nodes, flags="", code=1, systems=()):
    special = {entry["node"]: entry for entry in systems}
    for node, cases in nodes.items():
        write(f"fleet/{node}.json", list(cases.values()), [special.get(node, system(node, gpus=2))])
    return vbench.json(f"fleet fleet --format json {flags}", code=code)


def test_a_healthy_fleet_passes_even_if_noisy(vbench):
    assert judge(vbench, delivery(noise=0.06), code=0)["faults"] == []
    assert "0 of 40 nodes failed" in vbench("fleet fleet").stdout


def test_each_planted_fault_is_named(vbench):
    nodes = delivery()
    nodes["n02"][CPU] = result(CPU, 1.3e-3, node="n02")
    nodes["n03"][f"{GPU}/device=1"] = result(f"{GPU}/device=1", 1e-5, 3e-3, 3e-3, node="n03")
    nodes["n04"][CPU] = failed(CPU, "wrong", "n04")
    nodes["n07"][GPU] = result(GPU, 1e-3, node="n07", ran_on="cpu")
    del nodes["n08"][f"{GPU}/device=1"], nodes["n09"], nodes["n10"][CPU]
    nodes["n11"][CPU] = result(CPU, 1.06e-3, node="n11")  # far out, but below the least effect
    nodes["n12"][CPU] = result(CPU, 0.5e-3, node="n12")
    verdict = judge(vbench, nodes, "--expect-nodes n[01-40]", systems=[system("n08", gpus=1)])
    assert {(fault["node"], fault["kind"]) for fault in verdict["faults"]} == {
        ("n02", "slow"),
        ("n03", "slow"),
        ("n04", "wrong"),
        ("n07", "host fallback"),
        ("n08", "missing GPU"),
        ("n09", "absent"),
        ("n10", "missing case"),
    }
    assert verdict["hostlist"] == "n[02-04,07-10]"
    assert [node["node"] for node in verdict["nodes"][5:8]] == ["n03", "n02", "n11"]
    words = shlex.split(verdict["rerun"])
    assert words[words.index("--nodelist") + 1] == verdict["hostlist"] and GPU in words


def test_a_model_for_either_kind_of_device_falls_back_only_where_its_peers_do_not(vbench):
    case = "gpu-cl/triad/f64/n=1000000"
    nodes = delivery(12)
    for node, cases in nodes.items():
        cases[case] = result(case, 1e-3, node=node, ran_on="cpu", device_kind="auto")
    assert judge(vbench, nodes, code=0)["faults"] == []
    for node in list(nodes)[1:]:
        nodes[node][case]["ran_on"] = "gpu"
    (fault,) = judge(vbench, nodes)["faults"]
    assert (fault["node"], fault["kind"]) == ("n01", "host fallback")


def test_other_hardware_has_its_own_peers(vbench):
    nodes = delivery(12)
    for node in ("n01", "n02"):
        nodes[node][CPU] = result(CPU, 2e-3, node=node)
    judge(vbench, nodes, code=0, systems=[system(node, "Older CPU", 2) for node in ("n01", "n02")])


def test_floors_and_a_reference_catch_a_fleet_that_is_slow_throughout(vbench):
    judge(
        vbench, delivery(5), "--min-bandwidth 20 --min-bandwidth gpu=2000 --min-transfer 7", code=0
    )
    for flags in (
        "--min-bandwidth serial/triad=25",
        "--min-transfer 9",
        "--expect-gpus 4",
        "--reference ref.json",
    ):
        write("ref.json", [result(CPU, 0.8e-3, node="golden")])
        assert vbench.json(f"fleet fleet --json {flags}", code=1)["hostlist"] == "n[01-05]"
    assert "no case's id starts with" in vbench.error("fleet fleet --min-bandwidth seria=1")


def test_an_unreadable_report_never_passes(vbench):
    judge(vbench, delivery(5), code=0)
    Path("fleet/n03.json").write_text("{")
    assert "n03.json" in vbench.error("fleet fleet")


def test_a_node_with_another_method_has_no_peers(vbench):
    case = "cpu/add/f64/n=1000"
    old = [result(case, 1.0, node=f"n{index}") for index in range(5)]
    path = write("mixed.json", [*old, result(case, 9.0, node="new", method=2)])
    assert "measured differently" in vbench("fleet", path).stdout
