"""Reports whose right answers are known, with only the fields that the format requires."""

import json
import statistics
from pathlib import Path

ARRAYS = {"add": 3, "triad": 3, "copy": 2, "dot": 2, "poly": 2}
AXES = [
    "block",
    "grid",
    "threads",
    "ranks",
    "scaling",
    "device",
    "intensity",
    "cache",
    "variant",
    "transfer",
]


def timing(rounds, jitter=0.002):
    """`rounds` is each round's median, or one for a single round."""
    medians = rounds if isinstance(rounds, list) else [rounds]
    samples = [[median * (1 + jitter * step) for step in (-1, 0, 1)] for median in medians]
    low, high = min(map(min, samples)), max(map(max, samples))
    middle = statistics.median(medians)
    return {
        "median": middle,
        "min": low,
        "max": high,
        "ci_low": low,
        "ci_high": high,
        "samples": samples,
    }


def result(case, compute, upload=0.0, download=0.0, node="n1", **fields):
    backend, op, kind, *parts = case.split("/")
    axes = {
        key: int(value) if value.isdigit() and key != "block" else value
        for key, value in (part.split("=") for part in parts)
    }
    gpu = backend.startswith("gpu")
    size = 8 * axes["n"]
    each = compute if isinstance(compute, list) else [compute]
    ups = upload if isinstance(upload, list) else [upload] * len(each)
    seconds = {
        "upload": timing(ups),
        "compute": timing(each),
        "download": timing([download] * len(each)),
        "transfer": timing([up + download for up in ups]),
        "total": timing([time + up + download for time, up in zip(ups, each)]),
    }
    return {
        "id": case,
        "system": f"{node}-abc",
        "backend": backend,
        "op": op,
        "type": kind,
        **dict.fromkeys(AXES),
        "variant": "tuned",
        **({"device": 0, "transfer": "pinned"} if gpu else {}),
        **axes,
        "status": "ok",
        "reason": None,
        "ran_on": "gpu" if gpu else "cpu",
        "verified": True,
        "clock": "host",
        "batch": 1,
        "fits_in": "memory",
        "bytes": {"upload": 2 * size * gpu, "compute": ARRAYS[op] * size, "download": size * gpu},
        "seconds": seconds,
        "bandwidth_gbs": ARRAYS[op] * size / seconds["compute"]["median"] / 1e9,
        "percent_of_peak": None,
        "warnings": [],
        **fields,
    }


def sampled(case, rounds, **fields):
    """With these samples of compute, a list for each round."""
    entry = result(case, [statistics.median(samples) for samples in rounds], **fields)
    entry["seconds"]["compute"]["samples"] = rounds
    return entry


def lone(entry):
    """With a single sample."""
    seconds = {
        phase: {**dict.fromkeys(each, each["median"]), "samples": [[each["median"]]]}
        for phase, each in entry["seconds"].items()
    }
    return {**entry, "seconds": seconds}


def beside_yardstick(entry, name, rounds):
    return {**entry, "yardstick": name, "yardstick_seconds": timing(rounds, 0)["samples"]}


def failed(case, status, node="n1"):
    return result(
        case,
        1.0,
        node=node,
        status=status,
        reason="a test reason",
        seconds=None,
        verified=False,
        bandwidth_gbs=None,
        ran_on=None,
    )


def system(node, cpu="Test CPU", gpus=0, **fields):
    return {
        "node": node,
        "cpu": {"model": cpu, "cpus": 8},
        "gpus": [{"name": "Test GPU"}] * gpus,
        **fields,
    }


def write(path, results, systems=(), **fields):
    known = {f"{entry['node']}-abc": entry for entry in systems}
    for key in {entry["system"] for entry in results} - set(known):
        known[key] = system(key.removesuffix("-abc"))
    report = {
        "schema": "vbench/1",
        "complete": True,
        "command": ["vbench"],
        "tags": {},
        "systems": known,
        "results": results,
        **fields,
    }
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_text(json.dumps(report))
    return str(path)
