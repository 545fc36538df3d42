"""The loop y = a*x*x + sqrt(z) in f32, as PyTorch and CuPy compile it. Each gives a timer."""

from __future__ import annotations

import importlib
import importlib.util
import statistics
from collections.abc import Callable

Timer = Callable[[], float]
LAUNCHES = 20


def median_step(
    step: Callable[[], object], seconds_of: Callable[[Callable[[], None]], float]
) -> float:
    """Launches queue up behind each other, so Python's own time stays outside the GPU's clock."""

    def batch() -> None:
        for _ in range(LAUNCHES):
            step()

    step()
    return statistics.median(seconds_of(batch) for _ in range(9)) / LAUNCHES


def torch_compile(n: int) -> Timer:
    torch = importlib.import_module("torch")
    x, z = (torch.rand(n, device="cuda") * 1.5 + 0.5 for _ in range(2))
    compiled = torch.compile(lambda x, z: 1.5 * x * x + torch.sqrt(z))

    def seconds_of(work: Callable[[], None]) -> float:
        start, stop = (torch.cuda.Event(enable_timing=True) for _ in range(2))
        start.record()
        work()
        stop.record()
        stop.synchronize()
        return float(start.elapsed_time(stop)) / 1e3

    return lambda: median_step(lambda: compiled(x, z), seconds_of)


def cupy_kernel(n: int) -> Timer:
    cupy = importlib.import_module("cupy")
    x, z, y = (cupy.random.uniform(0.5, 2, n, dtype=cupy.float32) for _ in range(3))
    kernel = cupy.ElementwiseKernel(
        "float32 a, float32 x, float32 z", "float32 y", "y = a*x*x + sqrt(z)"
    )

    def seconds_of(work: Callable[[], None]) -> float:
        start, stop = cupy.cuda.Event(), cupy.cuda.Event()
        start.record()
        work()
        stop.record()
        stop.synchronize()
        return float(cupy.cuda.get_elapsed_time(start, stop)) / 1e3

    return lambda: median_step(lambda: kernel(cupy.float32(1.5), x, z, y), seconds_of)


def installed(n: int) -> dict[str, Timer]:
    peers = {"torch.compile": ("torch", torch_compile), "CuPy": ("cupy", cupy_kernel)}
    return {
        name: make(n) for name, (module, make) in peers.items() if importlib.util.find_spec(module)
    }
