"""The oracle fails what is wrong, and names what cannot be checked."""

import re

import pytest

from loops import EXAMPLES, MAP, flags_of
from support import plugin

FAULTY = f"--plugin '{plugin('faulty-loops')}' --backend faulty-loops --samples 2"
SERIAL = "--backend serial --n 5000 --samples 2"


def statuses(vbench, flags, loops):
    results = vbench.results(f"{FAULTY} {flags}", *flags_of(loops), code=4)
    return {(r["variant"] == "tuned", r["status"]) for r in results}


def test_one_dropped_element_fails(vbench):
    flags = "--op gather,scatter,stride,stencil,nstream --type f32,f64 --n 1000 --variant tuned,drop-first,drop-last"
    assert statuses(vbench, flags, EXAMPLES) == {(True, "ok"), (False, "wrong")}


@pytest.mark.parametrize(
    ("body", "kind"), [("s += x[i]*z[i]", "f32"), ("s += exp(x[i])", "f64"), ("s += x[i]", "i32")]
)
def test_one_dropped_term_of_millions_fails(vbench, body, kind):
    flags = f"--type {kind} --n 3e6 --variant tuned,drop-last"
    assert statuses(vbench, flags, {"long": body}) == {(True, "ok"), (False, "wrong")}


def test_an_element_that_is_off_in_its_last_bits_fails(vbench):
    loops = {name: EXAMPLES[name] for name in ("map", "smooth", "choice")} | {
        "top": "m = max(m, x[i])"
    }
    flags = "--type f32,f64 --n 1000 --variant tuned,off-by-bits"
    assert statuses(vbench, flags, loops) == {(True, "ok"), (False, "wrong")}


def test_a_write_between_the_elements_of_a_stride_fails(vbench):
    wrong = vbench.result(f"{FAULTY} --n 100 --variant clobber-gap --loop 'y[2*i] = x[i]'", code=4)
    assert "element 1 of y, which the loop leaves alone" in wrong["reason"]


@pytest.mark.parametrize(
    ("body", "kind", "cause"),
    [
        ("y[i] = sqrt(x[i] - z[i])", "f64", r"sqrt\(-[\d.]+\), which is NaN"),
        ("s += log(x[i] - 1)", "f32", r"log\(-"),
        ("y[i] = exp(100*x[i])", "f32", "overflows in f32"),
        ("y[i] = x[i] / (a - 1.5)", "f64", "/ 0"),
        ("y[i] = 7 / (x[i] / 500000)", "i32", "7 / 0"),
    ],
)
def test_inputs_without_a_result_are_named_with_a_let_that_works(vbench, body, kind, cause):
    flags = f"{SERIAL} --type {kind} --loop '{body}'"
    refused = vbench.result(flags, code=3)
    assert refused["status"] == "refused" and re.search(cause, refused["reason"])
    assert vbench.result(f"{flags} {re.search(r'(--let [^ ]+) avoids', refused['reason'])[1]}")[
        "verified"
    ]


def test_a_rare_nan_is_found_too(vbench):
    flags = "--backend serial --n 1e6 --samples 1 --loop 'y[i] = sqrt(x[i] - 0.50002)'"
    assert "--let" in vbench.result(flags, code=3)["reason"]


@pytest.mark.parametrize(
    "body",
    [
        "y[i] = x[i] > 1 ? sqrt(x[i] - 1) : 0",
        "y[i] = x[i]*0.1*10 == x[i] ? 1 : 2",
        "y[i] *= 100*x[i]",
        "y[i] *= 0.01*x[i]",
        "y[i] = exp(-500*x[i])",
    ],
)
def test_untaken_nans_close_calls_and_runaway_steps_are_handled(vbench, body):
    assert all(
        r["verified"] for r in vbench.results(f"{SERIAL} --type f32,f64 --variant all --loop", body)
    )


def test_a_sum_that_stalls_is_doubted(vbench):
    flags = (
        "--backend serial --type f32 --n 6e7 --samples 1 --variant naive --loop 's += sqrt(x[i])'"
    )
    assert "rounding can move so long a sum" in vbench.result(flags)["warnings"][0]


def test_values_reach_the_kernel(vbench):
    result = vbench.result(f"{SERIAL} --peek 2 --let a=2 --let x=3 --let z=16 --loop", MAP)
    assert [each["actual"] for each in result["peek"]] == [22, 22]
    assert (result["loop"], result["let"]) == (MAP, {"a": "2", "x": "3", "z": "16"})
    assert (result["bytes"]["compute"], result["flops"]) == (24 * 5000, 4 * 5000)


def test_a_type_that_makes_no_sense_is_skipped(vbench):
    results = vbench.results(f"{SERIAL} --type all --loop", MAP)
    assert [r["status"] for r in results] == ["ok", "ok", "skipped", "skipped"]
    assert "sqrt makes no sense in i32" in results[2]["reason"]


@pytest.mark.parametrize("name", ["paced", "frozen"])
def test_a_plugin_without_loops_is_sent_none(vbench, name):
    path = plugin(name).replace("libvbench_frozen", "libfrozen_1")
    results = vbench.results(
        "--n 10 --op gather --exclude serial,openmp,mpi,hybrid,openacc --loop 'y[i] = 1' --plugin",
        path,
        code=3,
    )
    assert all("only the ops" in r["reason"] for r in results[-2:])
