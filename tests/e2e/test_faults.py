"""A plugin that goes wrong costs its own cases only."""

import pytest

from support import BUILD, BUILT_IN, plugin

FAULTY = f"--plugin '{plugin('faulty')}' --backend faulty"


@pytest.mark.parametrize("samples", [1, 5000])
@pytest.mark.parametrize("op", ["add", "axpy"])
@pytest.mark.parametrize("fault", ["wrong-element", "nan-element"])
def test_one_bad_element_fails_and_shows_no_time(vbench, fault, op, samples):
    result = vbench.result(
        f"{FAULTY} --variant {fault} --op {op} --type f32 --n 1001 --samples {samples}", code=4
    )
    assert result["status"] == "wrong" and "index 500 is" in result["reason"]
    assert result["seconds"] is None and result["bandwidth_gbs"] is None


def test_a_dropped_element_fails_every_op_and_type(vbench):
    results = vbench.results(
        f"{FAULTY} --variant drop-element --op all --type all --n 1,300007 --samples 1", code=4
    )
    assert [r["status"] for r in results] == ["wrong"] * 64


def test_a_dropped_link_fails_at_any_intensity(vbench):
    flags = f"{FAULTY} --op poly --type all --n 101 --intensity 1,16,4096 --samples 1"
    assert [r["status"] for r in vbench.results(f"{flags} --variant drop-link", code=4)] == [
        "wrong"
    ] * 12
    assert all(r["verified"] for r in vbench.results(flags))


def test_work_done_only_in_the_warm_up_fails(vbench):
    results = vbench.results(
        f"{FAULTY} --variant lazy,short-view --op add,dot --n 100 --samples 2", code=4
    )
    assert [r["status"] for r in results] == ["wrong"] * 4


def test_an_in_place_op_stays_checkable(vbench):
    assert all(
        r["verified"]
        for r in vbench.results("--backend serial --op axpy --type all --n 9 --samples 2000")
    )


def test_each_fault_costs_its_own_case(vbench):
    expected = {
        "crash": ("crashed", "signal 6"),
        "exit": ("crashed", "code 0"),
        "hang": ("timeout", "--timeout"),
        "throw": ("crashed", "the test device fell over"),
        "bad-clock": ("crashed", "clock gave nan"),
        "refuse": ("refused", "limit of 7"),
        "skip": ("skipped", "lacks it"),
        "print": ("ok", ""),
        "tuned": ("ok", ""),
    }
    results = vbench.results(
        f"{FAULTY},serial --variant {','.join(expected)} --n 100 --samples 2 --timeout 3", code=3
    )
    assert [r["status"] for r in results] == [status for status, _ in expected.values()] + ["ok"]
    for result, (_, words) in zip(results, expected.values()):
        assert words in (result["reason"] or "")


def test_a_wrong_result_wins_over_a_crash(vbench):
    out = vbench(f"{FAULTY} --variant crash,wrong-element --n 100 --samples 1", code=4).stdout
    assert "crashed" in out and "index 50 is" in out


@pytest.mark.parametrize(
    ("start", "status"),
    [
        ("crash-describe", "crashed"),
        ("hang-describe", "timeout"),
        ("skip-open", "skipped"),
        ("crash-open", "crashed"),
    ],
)
def test_a_plugin_that_cannot_start(vbench, start, status):
    flags = f"--plugin '{plugin('faulty')}' --n 10 --samples 1 --timeout 5"
    others = f"--exclude {','.join(BUILT_IN - {'serial'})}"
    serial, faulty = vbench.results(f"{flags} {others}", env={"FAULTY_START": start}, code=3)
    assert (serial["status"], faulty["status"]) == ("ok", status)
    if start != "hang-describe":
        vbench(f"{flags} --backend faulty", env={"FAULTY_START": start}, code=3)


def test_what_a_backend_lacks_is_a_failure_only_when_named(vbench):
    flags = f"--plugin '{plugin('paced')}' --backend paced --n 10 --samples 1"
    assert [r["op"] for r in vbench.results(f"{flags} --op all") if r["status"] == "ok"] == [
        "add",
        "copy",
        "triad",
    ]
    assert "only the ops add, copy, triad" in vbench.result(f"{flags} --op dot", code=3)["reason"]


def test_a_newer_plugin_is_refused_with_both_versions(vbench):
    (listed,) = [
        b
        for b in vbench.json("list --json --plugin", plugin("newer"))["backends"]
        if b["name"] == "newer"
    ]
    reason = listed["reason"]
    assert not listed["available"] and "interface 43" in reason and "has interface 2" in reason
    assert reason in vbench("check --plugin", plugin("newer"), code=3).stdout


def test_a_file_that_is_no_plugin_is_explained(vbench, tmp_path):
    (tmp_path / "junk.so").write_text("not a library")
    assert "cannot load it" in vbench.result("--plugin junk.so --backend junk", code=3)["reason"]


def test_a_plugin_of_the_first_release_still_passes(vbench):
    assert vbench("check --plugin", BUILD / "tests/plugins/libfrozen_1.so").stdout.split()[-5:] == [
        "example",
        "204",
        "0",
        "0",
        "0",
    ]


@pytest.mark.parametrize("library", ["libfrozen_2.so", "libvbench_recompiled-2.so"])
def test_a_plugin_of_interface_2_still_passes(vbench, library):
    path = BUILD / "tests/plugins" / library
    checked = vbench.json("check --json --plugin", path)["results"]
    assert sum(r["status"] == "ok" for r in checked) >= 82
    flags = "--backend second --set order=up,down --tuning choice=given --n 1000 --samples 1"
    loop = "t = x[i]/y[p[i]]; s += t*t; m = max(m, fabs(t)); z[2*i] = t > a ? sqrt(t) : exp(-t)"
    results = vbench.results(f"{flags} --loop '{loop}' --plugin", path)
    assert [(r["set"]["order"], r["details"]["tuning"], r["method"]) for r in results] == [
        ("up", "choice=given", 3),
        ("down", "choice=given", 3),
    ]


def test_check_names_the_first_wrong_index(vbench):
    out = vbench(
        f"check --plugin '{plugin('faulty')}' --variant drop-element --op add --type f64", code=4
    ).stdout
    assert "faulty/add/f64/n=7/variant=drop-element: wrong: index 6 is" in out
