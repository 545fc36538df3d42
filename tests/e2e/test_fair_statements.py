"""Nothing is called a winner, a plateau or a best block unless the data shows one."""

import pytest

from generated import result, write
from models import payoff

ADD = "add/f64/n=1000000"


def analysis(vbench, results):
    return vbench.json("analyze --json", write("r.json", results))["analyses"][0]


def findings(vbench, results, topic):
    return [
        each["text"] for each in analysis(vbench, results)["findings"] if each["topic"] == topic
    ]


@pytest.mark.parametrize(
    ("rival", "outcome", "reason"),
    [
        (
            result(f"gpu/{ADD}", 0.1, 1.9),
            "cpu (tuned) wins",
            "computes 10.0x as fast, but spends 95%",
        ),
        (result(f"gpu/{ADD}", 1.0, 1.0), "2.00x (1.99 to 2.01) as fast as gpu", "not in compute"),
        (
            result(f"gpu/{ADD}", 0.25, 0.25),
            "gpu (tuned, pinned) wins",
            "0.0960 against 0.0240 GB/s",
        ),
        (
            result(f"cpu/{ADD}/variant=naive", 4.0),
            "as fast as cpu (naive)",
            "The gap is in compute",
        ),
        (result(f"other/{ADD}", 1.001), "cpu (tuned) and other (tuned) tie", ""),
    ],
)
def test_the_decision_names_the_winner_and_the_cause(vbench, rival, outcome, reason):
    decision = analysis(vbench, [result(f"cpu/{ADD}", 1.0), rival])["decision"]
    assert outcome in decision[0] and len(decision) == 1 + bool(reason)
    assert reason in decision[-1]


@pytest.mark.parametrize(
    ("transfer", "ending"),
    [
        (2.9, "The best on a GPU, gpu (tuned, pinned), takes 3.00x as long."),
        (0.1, "The best on a CPU, cpu (tuned), takes 5.00x as long."),
    ],
)
def test_the_decision_keeps_the_other_kind_of_device_in_sight(vbench, transfer, ending):
    results = [
        result(f"cpu/{ADD}", 1.0),
        result(f"other/{ADD}", 1.5),
        result(f"gpu/{ADD}", 0.1, transfer),
        result(f"gpu2/{ADD}", 0.1, transfer - 1e-4),  # quicker, but only by chance
    ]
    assert analysis(vbench, results)["decision"][0].endswith(ending)


def test_the_decision_says_where_its_winner_loses(vbench):
    decision = analysis(vbench, payoff())["decision"]
    assert decision[0].startswith("gpu") and decision[-1].endswith(
        "other 11 sizes and problems, to cpu."
    )


@pytest.mark.parametrize(
    ("plain", "text"),
    [
        (0.9, "gpu (tuned, pinned) leads gpu-lib (tuned, pinned) by 1.11x"),
        (1.1, "the best of 2 forms, leads"),
    ],
)
def test_a_backend_with_many_cases_races_like_for_like_or_says_so(vbench, plain, text):
    results = [
        result(f"gpu/{ADD}", plain),
        result(f"gpu/{ADD}/block=64", 0.5),
        result(f"gpu-lib/{ADD}", 1.0),
    ]
    assert text in findings(vbench, results, "fastest")[0]


def test_a_tie_is_no_win_at_any_size(vbench):
    times = {("a", 10): 1, ("b", 10): 1.001, ("a", 20): 1, ("b", 20): 2}
    results = [result(f"{backend}/add/f64/n={n}", time) for (backend, n), time in times.items()]
    assert "a or b (a tie) at n = 10, a at n = 20" in findings(vbench, results, "fastest")[0]


def test_a_rate_that_still_climbs_is_no_plateau(vbench):
    (text,) = findings(vbench, [r for r in payoff() if r["backend"] == "cpu"], "plateaus")
    assert text.endswith("levels off at 10.0 GB/s in memory.")


def test_blocks_that_tie_have_no_best(vbench):
    results = [result(f"gpu/{ADD}/block={block}", 1 + block / 1e6) for block in (1024, 32, 256)]
    assert findings(vbench, results, "blocks")[0].endswith(
        "blocks of 32, 256, 1024 do equally well."
    )


def test_figures_come_in_their_order_and_by_size(vbench):
    found = analysis(vbench, payoff(link=2e9))
    problems = [row["problem"] for row in found["tables"]["fastest"] if row["metric"] == "total"]
    assert [name.split("=")[1] for name in problems if "k=" in name] == [
        "1",
        "4",
        "16",
        "64",
        "256",
        "1024",
    ]
    assert [row["n"] for row in found["tables"]["repayment_by_size"]][-2:] == [10**7, 10**8]
    assert (
        "extrapolated from one: never at n = 1e4; "
        in findings(vbench, payoff(link=2e9), "repayment")[0]
    )
