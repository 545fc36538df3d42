"""The cuda-unified backend's order of calls, refusals and errors, against the runtime's double."""

import pytest

from doubles import calls, fake, needs_double
from support import plugin, strict_json

pytestmark = needs_double("fake-unified")
UNIFIED = f"--plugin '{plugin('fake-unified')}' --backend cuda-unified --n 1000 --variant naive --samples 2"


def steps():
    """Without sizes, and with a batch of launches as one."""
    words = [" ".join(call.split()[:2]) for call in calls("prefetch", "launch")]
    return [
        word
        for before, word in zip([None, *words], words)
        if (before, word) != ("launch", "launch")
    ]


@pytest.mark.parametrize("settings", [{}, {"concurrent": 0}])
def test_conformance(vbench, settings):
    out = vbench(
        f"check --plugin '{plugin('fake-unified')}' --json",
        env=fake(log="/dev/null", **settings),
        code=None,
    ).stdout
    for result in strict_json(out)["results"]:
        assert result["status"] == (
            "skipped" if settings and result["transfer"] == "prefetch" else "ok"
        )


@pytest.mark.parametrize(
    ("name", "call"), [("fake-unified", "prefetch"), ("fake-unified-12", "prefetch-12")]
)
def test_each_sample_starts_on_the_host_and_migrates_inside_the_clock(vbench, name, call):
    result = vbench.result(
        f"{UNIFIED} --plugin '{plugin(name)}' --device 1 --cache cold", env=fake(gpus=2)
    )
    assert steps() == [f"{call} host", f"{call} gpu1", "launch", f"{call} host"] * 3
    assert (
        result["seconds"]["upload"]["median"] >= 1e-3
        and result["seconds"]["download"]["median"] >= 1e-3
    )


def test_fault_lets_the_kernel_pay(vbench):
    result = vbench.result(f"{UNIFIED} --transfer fault", env=fake())
    assert steps() == ["prefetch host", "launch"] * 3
    assert result["compute_includes_transfer"] and result["batch"] == 1
    assert result["seconds"]["upload"]["median"] == 0 < result["seconds"]["download"]["median"]


def test_without_concurrent_access_only_prefetch_is_skipped(vbench):
    prefetch, fault = vbench.results(f"{UNIFIED} --transfer all", env=fake(concurrent=0))
    assert prefetch["status"] == "skipped" and "WSL2" in prefetch["reason"]
    assert fault["verified"] and not calls("prefetch")


def test_it_never_asks_for_more_than_is_free(vbench):
    fits, too_big = vbench.results(f"{UNIFIED} --n 1e6", env=fake(free_bytes=1_000_000), code=3)
    assert fits["verified"] and "bytes of GPU memory" in too_big["reason"]
    assert [int(call.split()[1]) <= 1_000_000 for call in calls("managed")] == [True]


@pytest.mark.parametrize(
    ("settings", "status"),
    [
        ({"managed": 0}, "skipped"),
        ({"fail": "managed", "error": 2}, "refused"),
        ({"fail": "prefetch gpu", "error": 1}, "crashed"),
    ],
)
def test_failures(vbench, settings, status):
    assert vbench.result(UNIFIED, env=fake(**settings), code=3)["status"] == status
