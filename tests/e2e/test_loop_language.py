"""What a loop may say, what is made of it, and what a mistake is told."""

from pathlib import Path

import pytest

from loops import EXAMPLES, MAP

PLAN = "--backend serial --n 10 --dry-run"


def planned(vbench, body, flags=""):
    (entry,) = vbench.json(f"{PLAN} --json {flags} --loop", body)
    return entry


@pytest.mark.parametrize(
    ("name", "reads", "writes", "reductions", "size", "flops"),
    [
        ("map", "x z", "y", [], 24, 4),
        ("reductions", "x y", "", ["s (sum)", "m (max)"], 16, 4),
        ("smooth", "x", "y", [], 16, 4),
        ("strided", "x y", "y", [], 24, 1),
        ("choice", "x idx", "y", [], 20, 1),
    ],
)
def test_what_is_understood(vbench, name, reads, writes, reductions, size, flops):
    seen = planned(vbench, EXAMPLES[name])["understood"]
    assert (seen["reads"], seen["writes"]) == (reads.split(), writes.split())
    assert (seen["reductions"], seen["bytes_an_element"], seen["flops_an_element"]) == (
        reductions,
        size,
        flops,
    )


def test_a_dry_run_tells_it_beside_the_ids(vbench):
    finished = vbench(f"{PLAN} --type f32 --let a=2 --loop", f"Mine: {MAP}")
    assert finished.stdout == "serial/mine/f32/n=10\n"
    told = " ".join(finished.stderr.split())
    assert all(
        part in told for part in ("reads x, z", "writes y", "scalars a=2", "12 bytes, 4 flops")
    )


@pytest.mark.parametrize(
    "spelling",
    [
        "y[i]=a*x[i]*x[i]+sqrtf(z[i]);",
        "\ufeff  y[ i ] = (a * x[i]) * x[i]\u00a0+ std::sqrt(z[i]);  // a comment: with a colon\r\n",
        "const float t = a*x[i]; /* é */ auto unused = w[i];\r\n\r\ny[i] = t*x[i] + sqrt(z[i])",
        "#pragma omp parallel for\nfor (std::size_t i = 0; i < n; ++i) {\n\ty[i] = a*x[i]*x[i] + sqrt(z[i]);\n}",
        "for (int i = 0; i < n; i++) y[i] = a*x[i]*x[i] + sqrt((double)z[i]);",
        "int j = i; y[j] = a*x[j]*x[1*i+0] + sqrt(z[i])",
    ],
)
def test_every_spelling_has_one_id(vbench, spelling):
    assert planned(vbench, spelling)["id"] == "serial/loop-a4cc2de6/f64/n=10"


@pytest.mark.parametrize(
    "body", ["s = s + x[i]*z[i]", "s = x[i]*z[i] + s", "s = fma(x[i], z[i], s)"]
)
def test_every_spelling_of_a_sum(vbench, body):
    assert planned(vbench, body)["id"] == planned(vbench, "s += x[i]*z[i]")["id"]


@pytest.mark.parametrize(
    ("marked", "words"),
    [
        ("y[i] = x[i] +→", "ends too soon"),
        ("y[i] = (x[i] + 1→", "add ')'"),
        ("y[i] = x[i] →z[i] = 1", "';' between statements"),
        ("y[i] = →sqr(x[i])", "choose from sqrt, exp"),
        ("y[i] = →pow(x[i])", "give it 2"),
        ("y[i] = x[i]→^2", "pow(a, b)"),
        ("y[i] = x[i]→**2", "pow(a, b)"),
        ("y[i] = x[i] →% 2", "the operators are"),
        ("→if (x[i] > 0) y[i] = 1", "condition ? a : b"),
        ("y[i] = x[→j]", "a subscript must be"),
        ("y[i] = x[→i*i]", "a subscript must be"),
        ("y[i] = x[→0]", "use a scalar"),
        ("y[i] = x[i]→[i]", "one subscript"),
        ("y[i] = →1.2.3*x[i]", "not a number"),
        ("/* é */ y[i] = x[i] →− 1", "not a character of C"),
        ("y[i] = x[i] * →x", "with and without a subscript"),
        ("y[i] = 1→/2*x[i]", "write 2.0"),
        ("t = x[i]→", "no result"),
        ("y[i] = →y[i-1] + x[i]", "depends on another"),
        ("y[i] = →y[idx[i]]", "depends on another"),
        ("y[i] = 1; →y[i+1] = 2", "depends on another"),
        ("s += x[i]; y[i] = →s", "depends on another"),
        ("y[i] = →t; t = x[i]", "depends on another"),
        ("→s *= x[i]", "only as a reduction"),
        ("y[i] = x[p[i]]; →p[i] = 1", "--pattern"),
        ("y[i] = →system(x[i])", "not a function"),
        ('y[i] = 1; →#include "/etc/passwd"', "cannot stand here"),
        ("y[i] = 1; →} int main() {", "cannot stand here"),
    ],
)
def test_a_mistake_gets_a_caret_and_a_remedy(vbench, marked, words):
    message, line, caret = vbench.error(f"{PLAN} --loop", marked.replace("→", "")).splitlines()
    assert words in message and f"column {marked.index('→') + 1}:" in message
    assert (line, caret) == ("  " + marked.replace("→", ""), " " * (2 + marked.index("→")) + "^")


def test_a_mistake_on_a_later_line(vbench):
    assert vbench.error(f"{PLAN} --loop", "t = x[i];\n\ty[i] = t $ 2;\nz[i] = t").splitlines()[
        1:
    ] == [
        "   y[i] = t $ 2;",
        "            ^",
    ]


@pytest.mark.parametrize(
    ("of_size", "most", "limit"),
    [
        (lambda count: "y[i] = " + "+".join(f"x{k}[i]" for k in range(count - 1)), 16, "16 arrays"),
        (lambda count: "y[i] += x[i];" * count, 64, "64 statements"),
        (lambda count: "y[i] = " + "(" * count + "1" + ")" * count, 64, "limit of 64"),
        (lambda count: "y[i] = " + "- " * count + "1", 64, "limit of 64"),
        (lambda count: "y[i] = 1 //".ljust(count, "."), 16384, "16 KiB"),
    ],
)
def test_limits(vbench, of_size, most, limit):
    planned(vbench, of_size(most))
    assert limit in vbench.error(f"{PLAN} --loop", of_size(most + 1))


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        ("--loop 'add: y[i] = 1'", "built-in op"),
        ("--loop 'max: y[i] = 1'", "built-in op"),
        ("--loop 'a b: y[i] = 1'", "cannot be a name"),
        ("--loop 'a: y[i] = 1' --loop 'a: y[i] = 2'", "two different loops"),
        ("--loop 'y[i] = a' --let b=1", "choose from a, y"),
        ("--loop 'y[i] = a' --let a=1..2", "is a scalar"),
        ("--loop 'y[i] = x[i]' --let x=2..1", "the lower first"),
        ("--loop 'y[i] = x[i]' --let x=nan", "NAME=2.5"),
        ("--loop 'y[i] = a' --let a=0.5 --type i32", "cannot hold --let a=0.5"),
        ("--loop 'y[i] = sqrt(x[i])' --type i32,i64", "use --type f64"),
        ("--let a=1", "--loop"),
        ("--op gather --let idx=1..2", "--pattern"),
        ("--op gather --pattern zigzag", "stride:K, window:K"),
        ("--op gather --pattern stride:0", "--pattern"),
    ],
)
def test_bad_names_and_values(vbench, flags, words):
    assert words in vbench.error(f"{PLAN} {flags}")


def test_loops_ops_and_their_axes(vbench):
    def ids(flags):
        return [each.removeprefix("serial/") for each in vbench(f"{PLAN} {flags}").stdout.split()]

    assert ids("--loop 'k: y[i] = 1' --preset stream") == [
        "k/f64/n=10",
        "k/f64/n=10/pages=system/variant=simd",
    ]
    assert len(ids("--op all")) == 8
    assert ids(
        "--loop 'k: y[i] = 1' --op add,gather --math strict,fast --pattern random,Window:1Ki"
    ) == [
        "add/f64/n=10",
        "gather/f64/n=10",
        "gather/f64/n=10/pattern=window:1024",
        "k/f64/n=10",
        "k/f64/n=10/math=fast",
    ]
    Path("sweep.toml").write_text(
        "let = { a = 2, x = '1..3' }\n[[sweep]]\nloop = ['p: y[i] = max(a, x[i])']\n[[sweep]]\nop = 'dot'\n"
    )
    assert ids("--config sweep.toml") == ["p/f64/n=10", "dot/f64/n=10"]
    assert ids("--config sweep.toml --op copy") == ["copy/f64/n=10"]
