"""The output of STREAM and BabelStream as reports, and as baselines."""

import itertools
import random
from pathlib import Path

import pytest

from generated import result, system, write
from peer_output import babel, babel_csv, fortran_stream, old_stream, stream
from support import rounds_of

STREAM_TRIAD = "openmp/triad/f64/n=80000000/threads=8/variant=naive"
BABEL_TRIAD = "cuda/triad/f64/n=33554432/variant=naive"
ON_GPU = "Using CUDA device Test GPU\n"
BABEL_FAILURE = "Validation failed on a[]. Average error 0.5"
CACHES = {"model": "Test CPU", "cpus": 8, "caches": [{"total_bytes": 32_000_000}]}


def imported(vbench, text, flags=""):
    Path("in.txt").write_text(text, newline="")
    return vbench.report(f"import in.txt {flags}")


def triad_of(report):
    (triad,) = (each for each in report["results"] if each["op"] == "triad")
    return triad


def as_people_save(text):
    yield text
    yield "\ufeff" + text.replace("\n", "\r\n")
    yield text.replace("\n", "\n\n")
    yield text.replace("\n", "\r").replace(" ", "\xa0")
    yield f"Loading gcc/12\nCopy: inputs to scratch\nversion: x\nArray size = 5\n{text}real 0m1.2s\nAdd 3 nodes\n"
    yield "".join(
        f"[2019-03-01 12:00:{i % 60:02}] {line}" for i, line in enumerate(text.splitlines(True))
    )


@pytest.mark.parametrize(
    ("text", "case", "source", "ops"),
    [
        (stream(), STREAM_TRIAD, "STREAM 5.10", 4),
        (old_stream(), STREAM_TRIAD, "STREAM 5.9", 4),
        (fortran_stream(), STREAM_TRIAD, "STREAM 5.6", 4),
        (
            stream(size=4, threads=None),
            "serial/triad/f32/n=80000000/variant=naive",
            "STREAM 5.10",
            4,
        ),
        (
            stream(threads=None, ranks=4),
            "mpi/triad/f64/n=80000000/ranks=4/variant=naive",
            "STREAM 5.10",
            4,
        ),
        (babel(), BABEL_TRIAD, "BabelStream 5.0", 5),
        (babel(unit="MiBytes/sec"), BABEL_TRIAD, "BabelStream 5.0", 5),
        (babel(unit="GB/s", n=33554433), BABEL_TRIAD.replace("32/", "33/"), "BabelStream 5.0", 5),
        (
            babel(n=10**8, size=4, model="OpenMP", device=""),
            "openmp/triad/f32/n=100000000/variant=naive",
            "BabelStream 5.0",
            5,
        ),
        (
            babel(model="Kokkos", device=""),
            BABEL_TRIAD.replace("cuda", "kokkos"),
            "BabelStream 5.0",
            5,
        ),
        *(
            (ON_GPU + babel_csv(column=f"max_{unit}_per_sec"), BABEL_TRIAD, "BabelStream", 5)
            for unit in ("mbytes", "mibytes", "MB", "MiB")
        ),
    ],
    ids=itertools.count(),
)
def test_each_layout_gives_its_rate_however_it_was_saved(vbench, text, case, source, ops):
    for saved in as_people_save(text):
        results = imported(vbench, saved)["results"]
        assert [each["bandwidth_gbs"] for each in results] == pytest.approx([50] * ops, rel=1e-4)
        assert (results[3]["id"], results[3]["imported_from"]) == (case, source)


def test_what_a_spreadsheet_or_a_full_field_did_to_the_numbers(vbench):
    csv = babel_csv().replace(",", ";").replace(".", ",").upper()
    assert triad_of(imported(vbench, csv, "--backend hip"))["bandwidth_gbs"] == pytest.approx(50)
    assert triad_of(imported(vbench, fortran_stream(200, 8 * 10**8)))[
        "bandwidth_gbs"
    ] == pytest.approx(200)
    assert triad_of(imported(vbench, babel(12000, 2**30)))["bandwidth_gbs"] == pytest.approx(12000)


def test_many_runs_become_rounds_or_other_cases(vbench):
    report = imported(
        vbench, stream(40) + babel() + stream(60) + stream(threads=4) + fortran_stream(48)
    )
    rounds = {
        each["id"]: len(rounds_of(each)) for each in report["results"] if each["op"] == "triad"
    }
    assert rounds == {STREAM_TRIAD: 3, BABEL_TRIAD: 1, STREAM_TRIAD.replace("=8/", "=4/"): 1}
    rows = babel_csv(40) + babel_csv(60).split("avg_runtime\n")[1]
    assert len(rounds_of(triad_of(imported(vbench, rows, "--backend cuda")))) == 2


def test_runs_with_the_same_best_time_both_count_but_each_only_once(vbench):
    other = stream().replace("0.049920", "0.051000")  # the triad's worst time
    assert len(rounds_of(triad_of(imported(vbench, stream() + other + stream())))) == 2


def test_a_log_gets_the_round_id_that_stored_imports_of_it_have(vbench):
    assert triad_of(imported(vbench, stream()))["round_ids"] == [3892962747]


def test_labelled_lines_are_told_apart_by_node(vbench):
    texts = {f"n{i}": stream(gbs).splitlines(True) for i, gbs in enumerate([50, 51, 30, 49, 50])}
    order = [node for node, lines in texts.items() for _ in lines]
    random.Random(1).shuffle(order)
    Path("in.txt").write_text("".join(f"{node}: {texts[node].pop(0)}" for node in order))
    vbench("import in.txt -o all.json")
    assert vbench.json("fleet all.json --json", code=1)["hostlist"] == "n2"


def test_files_of_one_name_stay_apart(vbench):
    for folder in "ab":
        Path(folder).mkdir()
        Path(folder, "stream.out").write_text(stream())
    assert len(vbench.report("import a/stream.out b/stream.out")["systems"]) == 2


@pytest.mark.parametrize(
    "text",
    [
        stream(ending="Failed Validation on array a[], AvgRelAbsErr > epsilon (1.000000e-13)"),
        fortran_stream(ending=" Failed Validation on array b()"),
        babel(failure=BABEL_FAILURE),
        babel() + BABEL_FAILURE,
        babel(unit="MB/s").split("Function")[0] + "FAILED validation of a[7]: 1 != 2\n",
        ON_GPU + babel_csv(before=BABEL_FAILURE),
        ON_GPU + babel_csv() + BABEL_FAILURE,
    ],
    ids=itertools.count(),
)
def test_a_run_that_failed_its_validation_is_wrong(vbench, text):
    results = imported(vbench, text)["results"]
    assert results and all(r["status"] == "wrong" and "alidation" in r["reason"] for r in results)


def test_a_failure_belongs_to_its_own_run(vbench):
    text = babel_csv(n=2**24) + babel_csv(before=BABEL_FAILURE) + babel_csv(n=2**26)
    results = imported(vbench, text, "--backend cuda")["results"]
    assert [r["status"] for r in results if r["op"] == "triad"] == ["ok", "wrong", "ok"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "no output of STREAM"),
        ("Precision: double\n", "no output of STREAM"),
        (stream(ending=""), "whether its solution validates"),
        (stream().split("Function")[0], "no table of times"),
        (stream()[: stream().index("0.038400")], "line 13: the row is cut short"),
        (stream()[stream().index("Function") :], "no array size"),
        (stream().replace("= 80000000", "= 40000000"), "check the array's size"),
        (stream().replace(".", ","), "is not a time or a rate"),
        (stream(size=16), "16 bytes"),
        (stream(n=0), "no size of an array"),
        ("".join(line * 2 for line in stream().splitlines(True)), "srun --label"),
        (fortran_stream(200, 10**7), "overflowed its field"),
        (babel(unit="MiBytes/sec").replace("MiBytes/sec M", "MBytes/sec M"), "the rate's unit"),
        (babel(n=1000), "give it with --n"),
        (babel().split("Function")[0] + "Runtime (seconds): 1.0\n", "--triad-only"),
        ("function,num_times,n_elements,sizeof,gbytes_per_sec,runtime\n", "--triad-only"),
        (babel_csv().replace("Triad", "Triade"), "'triade' is no kernel"),
        (babel_csv().replace("Add,100,33554432", 'Add,100,"33,554,432"'), "'33,554,432' is not"),
        (babel_csv().replace("Add,100,33554432", "Add,100,"), "an empty cell"),
        (babel_csv().split("Copy")[0], "has no row"),
        (babel_csv(), "say which with --backend"),
    ],
    ids=itertools.count(),
)
def test_what_is_unclear_is_named_and_nothing_is_written(vbench, text, cause):
    Path("in.txt").write_text(text)
    error = vbench.error("import in.txt -o r.json")
    assert "in.txt" in error and cause in error and not Path("r.json").exists()


def test_unclear_runs_can_be_left_out(vbench):
    Path("in.txt").write_text(stream(ending="") + stream(40))
    assert "--skip-unclear" in vbench.error("import in.txt -o r.json")
    report = vbench.report("import in.txt --skip-unclear")
    assert (
        triad_of(report)["bandwidth_gbs"] == pytest.approx(40) and "line 2" in report["warnings"][0]
    )


def test_no_file_is_replaced_unasked(vbench):
    Path("in.txt").write_text(stream())
    vbench("import in.txt -o r.json")
    assert "--force" in vbench.error("import in.txt -o r.json")
    assert "an input too" in vbench.error("import in.txt -o in.txt --force")


def test_every_reader_takes_an_import(vbench):
    Path("in.txt").write_text(stream() + babel(device="<b>x</b>"))
    vbench("import in.txt -o r.json")
    for command in (
        "show",
        "show --format csv",
        "show --format gbench",
        "analyze",
        "report -o p.html",
    ):
        vbench(f"{command} r.json")
    assert "<b>x</b>" not in Path("p.html").read_text()
    table = vbench("show r.json --format stream").stdout
    assert next(line for line in stream().splitlines() if line.startswith("Triad")) in table


def own_triad(gbs, node="n1", variant="naive", n=20_000_000, rounds=5, **fields):
    """Its best time gives that rate, and its median is a third slower."""
    case = f"openmp/triad/f64/n={n}" + "/variant=naive" * (variant == "naive")
    entry = result(case, 1.0, node=node, **{"threads": 8, **fields})
    bests = [24 * n / gbs / 1e9 * (1 + (i - rounds // 2) / 1000) for i in range(rounds)]
    entry["seconds"]["compute"]["samples"] = [[best, 1.33 * best, 1.4 * best] for best in bests]
    entry["seconds"]["compute"]["median"] = 1.33 * bests[0]
    return entry


def own_report(*results):
    nodes = {entry["system"].removesuffix("-abc") for entry in results}
    return write("new.json", results, [{**system(node), "cpu": CACHES} for node in nodes])


@pytest.mark.parametrize(
    ("gbs", "verdict", "code"), [(50, "same", 0), (40, "slower", 1), (60, "faster", 0)]
)
def test_the_gate_sets_best_time_against_best_time(vbench, gbs, verdict, code):
    Path("in.txt").write_text(stream(50))
    vbench("import in.txt -o old.json")
    own_report(own_triad(gbs), own_triad(20, variant="tuned"))
    judged = [
        c
        for c in vbench.json("compare old.json new.json --format json", code=code)["verdicts"]
        if c["ratio"]
    ]
    assert [(c["id"], c["verdict"]) for c in judged] == [(own_triad(1)["id"], verdict)]
    assert judged[0]["ratio"] == pytest.approx(50 / gbs, rel=1e-3)
    turned = vbench.json("compare new.json old.json --format json", code=None)["verdicts"]
    assert [c["ratio"] for c in turned if c["ratio"]] == pytest.approx([gbs / 50], rel=1e-3)


@pytest.mark.parametrize(
    ("text", "own", "cause"),
    [
        (stream(threads=4), {}, "threads differs (4 against 8)"),
        (stream(n=1_000_000), {}, "--n 1000000"),
        (stream(), {"fits_in": "L3"}, "--n 80000000"),
        (stream(), {"variant": "tuned"}, "--preset stream"),
    ],
    ids=itertools.count(),
)
def test_unlike_results_are_not_compared(vbench, text, own, cause):
    Path("in.txt").write_text(text)
    vbench("import in.txt -o old.json")
    own_report(own_triad(50, **own))
    assert cause in vbench.error("compare old.json new.json")
    assert "reference has none" in vbench.error("fleet new.json --reference old.json")


@pytest.mark.parametrize(("device", "code"), [("NVIDIA Test GPU", 1), ("Other GPU", 2)])
def test_a_gpu_is_matched_by_its_name(vbench, device, code):
    Path("in.txt").write_text(babel(2000))
    vbench("import in.txt -o old.json")
    slow = result("cuda/triad/f64/n=33554432/variant=naive", 1e-3, ran_on="gpu", device_name=device)
    vbench(f"compare old.json {write('new.json', [slow])}", code=code)


def test_an_import_is_a_fleets_reference(vbench):
    Path("in.txt").write_text(stream(49) + stream(51) + stream(20, threads=2))
    vbench("import in.txt -o old.json")
    own_report(own_triad(48, "n1"), own_triad(43, "n2"))
    (fault,) = vbench.json("fleet new.json --reference old.json --json", code=1)["faults"]
    assert (fault["node"], fault["kind"]) == ("n2", "below reference")
    assert fault["slowdown"] == pytest.approx(50 / 43, rel=1e-3)
