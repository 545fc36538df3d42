"""Reading, exporting and merging reports."""

import csv
import io
import json
import os
import sys
from pathlib import Path

import pytest

from generated import beside_yardstick, failed, result, write
from support import SOURCE, rounds_of, shell

CASE = "serial/add/f64/n=1000"
FIXTURES = sorted((SOURCE / "tests/fixtures").glob("report-*.json"))
COMPARE_PY = Path("/usr/share/benchmark/compare.py")


@pytest.mark.parametrize(
    "path",
    sorted([*SOURCE.glob("tests/fixtures/*.json"), *SOURCE.glob("results/reference/*.json")]),
    ids=lambda path: path.name,
)
def test_a_stored_report_opens_whole(vbench, path):
    assert vbench.load(path) == json.loads(path.read_text())
    vbench("analyze", path)


def test_each_format_version_has_a_fixture(vbench):
    version = int(vbench.report("--backend serial --n 1 --samples 1")["schema"].split("/")[1])
    assert [path.name for path in FIXTURES] == [
        f"report-{each}.json" for each in range(1, version + 1)
    ]


@pytest.mark.parametrize(
    "resave",
    [
        lambda text: "\ufeff" + text,
        lambda text: text.replace("\n", "\r\n\r\n"),
        lambda text: json.dumps(json.loads(text), indent=4, sort_keys=True),
        lambda text: json.dumps(json.loads(text, parse_int=float)),
    ],
)
def test_a_resaved_report_reads_the_same(vbench, resave):
    Path("r.json").write_bytes(resave(FIXTURES[0].read_text()).encode())
    for form in ("csv", "table"):
        assert (
            vbench(f"show r.json --format {form}").stdout
            == vbench(f"show --format {form}", FIXTURES[0]).stdout
        )


def test_unknown_fields_pass_through(vbench):
    entry = result(CASE, 1.0, later={"a": [1]})
    entry["seconds"]["compute"]["p99"] = 1.5
    shown = vbench.load(write("r.json", [entry], extra="kept"))
    assert (
        shown["extra"],
        shown["results"][0]["later"],
        shown["results"][0]["seconds"]["compute"]["p99"],
    ) == ("kept", {"a": [1]}, 1.5)


@pytest.mark.parametrize(
    ("spoil", "words"),
    [
        (lambda text: text[:300], "cut short"),
        (lambda text: "", "empty"),
        (lambda text: "id,n\n1,2", "not JSON"),
        (lambda text: '{"benchmarks": [], "results": [{}]}', "not a vbench report"),
        (lambda text: "[1]", "not a vbench report"),
        (
            lambda text: text.replace("vbench/1", "vbench/2").replace('"ok"', '"novel"'),
            "upgrade vbench",
        ),
        (lambda text: '{"a":' + "[" * 1_000_000, "limit of 64"),
        (lambda text: text.replace('"n": 1000', '"n": "many"'), "'n' is malformed"),
        (lambda text: text.replace('"n": 1000', '"n": -1'), "not a count"),
        (lambda text: text.replace('"median": 1.0', '"median": -1.0'), "negative"),
        (
            lambda text: text.replace('"system": "n1-abc"', '"system": "x"'),
            "which the report lacks",
        ),
    ],
)
def test_a_bad_file_is_named_with_its_cause(vbench, spoil, words):
    Path("bad.json").write_text(spoil(Path(write("r.json", [result(CASE, 1.0)])).read_text()))
    message = vbench.error("show bad.json")
    assert "bad.json" in message and words in message


def test_a_file_past_the_size_limit_is_refused_unread(vbench):
    Path("huge.json").touch()
    os.truncate("huge.json", 3 * 10**9)
    assert "limit of 2.00 GB" in vbench.error("show huge.json")


def test_tags_stay_text(vbench):
    write(
        "r.json",
        [result(CASE, 0.5)],
        tags={"a": "=1+1", "b": 'x,"y"\nz', "c": "<img> [x](y) \x1b[2J"},
    )
    (row,) = csv.DictReader(io.StringIO(vbench("show r.json --format csv").stdout))
    assert (row["tag_a"], row["tag_b"], row["compute_seconds"]) == ("'=1+1", 'x,"y"\nz', "0.5")
    assert "&lt;img&gt; \\[x\\](y)" in vbench("show r.json --format md").stdout
    assert "\x1b" not in vbench("show r.json").stdout


def test_github_action_benchmark_export(vbench):
    write("r.json", [result(CASE, 0.5), failed("serial/dot/f64/n=5", "wrong")])
    (entry,) = vbench.json("show r.json --format github")
    assert (entry["name"], entry["unit"], entry["value"]) == (f"{CASE}/compute", "us", 500_000)


@pytest.mark.skipif(
    not COMPARE_PY.exists() and not os.environ.get("CI"), reason="needs libbenchmark-tools"
)
def test_googles_compare_py_reads_the_export(vbench):
    for name, factor in (("base", 1), ("new", 1.5)):
        write(
            f"{name}.json",
            [
                result(CASE, [factor * time for time in (1.0, 1.01, 1.02, 1.03)]),
                failed("serial/dot/f64/n=5", "wrong"),
            ],
        )
        Path(f"{name}-g.json").write_text(vbench(f"show {name}.json --format gbench").stdout)
    shell(
        sys.executable,
        "-B",
        COMPARE_PY,
        "--dump_to_json",
        "diff.json",
        "benchmarks",
        "base-g.json",
        "new-g.json",
    )
    (case,) = [
        entry
        for entry in json.loads(Path("diff.json").read_text())
        if entry["name"] != "OVERALL_GEOMEAN"
    ]
    assert (
        case["measurements"][0]["time"] == pytest.approx(0.5)
        and case["utest"]["time_pvalue"] < 0.001
    )


def test_merge_keeps_systems_and_adds_rounds_once(vbench):
    write("in/a.json", [result(CASE, 1.0)])
    write("in/deep/b.json", [result(CASE, 3.0), result(CASE, 5.0, node="n2")])
    vbench("merge in in/a.json -o all.json")
    vbench("merge all.json in -o again.json")
    merged = vbench.load("again.json")
    assert merged["complete"] and list(merged["systems"]) == ["n1-abc", "n2-abc"]
    assert [
        (len(r["seconds"]["compute"]["samples"]), round(r["seconds"]["compute"]["median"], 1))
        for r in merged["results"]
    ] == [(2, 2.0), (1, 5.0)]
    assert "--force" in vbench.error("merge in -o all.json")


@pytest.mark.parametrize(
    ("other", "ids"),
    [
        (result(CASE, [1.0, 1.0], round_ids=[2, 3]), [1, 2, 3]),
        (result(CASE, [1.0, 2.0]), [1, 2, None]),
        (result(CASE, [1.0, 2.0], round_ids=[9]), [1, 2, None]),  # as an earlier release pools
    ],
)
def test_ids_tell_equal_rounds_apart(vbench, other, ids):
    write("a.json", [result(CASE, [1.0, 1.0], round_ids=[1, 2])])
    vbench("merge a.json -o all.json", write("b.json", [other]))
    (merged,) = vbench.load("all.json")["results"]
    assert merged["round_ids"] == ids and len(rounds_of(merged)) == 3


def test_equal_rounds_of_a_journal_all_count(vbench):
    rounds = [result(CASE, 1.0, round_ids=[number]) for number in range(3)]
    write("r.json", rounds[:1], complete=False)
    Path("r.json.journal").write_text(
        "".join(json.dumps({"results": [each]}) + "\n" for each in rounds)
    )
    (folded,) = vbench.load("r.json")["results"]
    assert len(rounds_of(folded)) == 3


def test_merge_keeps_a_yardstick_only_if_every_round_has_it(vbench):
    first, second, other = (
        write(f"{time}.json", [beside_yardstick(result(CASE, time), name, time / 2)])
        for time, name in ((2.0, "core"), (4.0, "core"), (6.0, "memory"))
    )
    (merged,) = vbench.results("merge", first, second, first)
    assert merged["yardstick_seconds"] == [[1.0] * 3, [2.0] * 3]
    for last in (other, write("none.json", [result(CASE, 8.0)])):
        assert "yardstick" not in vbench.results("merge", first, last)[0]


def test_merge_never_hides_a_wrong_result(vbench):
    files = [
        write(f"{i}.json", [entry])
        for i, entry in enumerate(
            [failed(CASE, "skipped"), result(CASE, 1.0), failed(CASE, "wrong")]
        )
    ]
    assert vbench.results("merge", *files[:2])[0]["status"] == "ok"
    assert (
        vbench.results("merge", *files)[0]["status"]
        == vbench.results("merge", *reversed(files))[0]["status"]
        == "wrong"
    )


def test_merge_names_an_unreadable_file(vbench):
    write("in/a.json", [result(CASE, 1.0)])
    Path("in/b.json").write_text("{")
    assert "in/b.json" in vbench.error("merge in -o all.json")
    merged = vbench.load("all.json")
    assert not merged["complete"] and len(merged["results"]) == 1
