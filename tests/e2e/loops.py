"""Loops that every backend must get right: some written out, and seeded random ones."""

import random

MAP = "y[i] = a*x[i]*x[i] + sqrt(z[i])"
EXAMPLES = {
    "map": MAP,
    "reductions": "t = x[i] - y[i]; s += t*t; m = max(m, fabs(t))",
    "smooth": "y[i] = 0.25*(x[i-1] + 2*x[i] + x[i+1])",
    "strided": "y[i] += x[4*i]",
    "choice": "y[i] = x[idx[i]] > 1 ? exp(x[idx[i]]) : 0",
}
# These suit the integer types too.
AWKWARD = {
    "wide": "y[i] = x[i-9] - x[i+30] + z[2*i+5]*z[2*i]; w[2*i] = x[i]; w[2*i+1] = -x[i]; v[3*i] = i",
    "anywhere": "y[p[i]] += x[i] / x[3*i]; z[2*i] = x[q[i]]; z[2*i+3] = 7; s += x[i]",
    "many": "lo = min(lo, -x[i]); hi = max(hi, -x[i]); s -= x[i]*z[i]; r += x[i] < z[i]",
    "drifting": "y[i] = y[i]*x[i] + a; x[i] = abs(x[i] - 1); s += y[i]",
}


def flags_of(loops):
    return [word for name, body in loops.items() for word in ("--loop", f"{name}: {body}")]


def random_expression(rng, leaves, fractions, depth):
    if depth == 0 or rng.random() < 0.1:
        return rng.choice(leaves)
    forms = [
        *(f"({{}} {sign} {{}})" for sign in "++--**"),
        "({} / (abs({}) + 1))",
        "(-{})",
        "min({}, {})",
        "max({}, {})",
        "fma({}, {}, {})",
        "({} > {} ? {} : {})",
        "({} <= {} && !({} == {}) || {} != {})",
    ]
    if fractions:
        forms += [
            "sqrt(abs({}) + 0.1)",
            "log(abs({}) + 0.1)",
            "exp(tanh({}))",
            "sin({})",
            "cos({})",
        ]
        forms += ["pow(abs({}) + 0.1, cos({}))"]
    form = rng.choice(forms)
    return form.format(
        *(random_expression(rng, leaves, fractions, depth - 1) for _ in range(form.count("{}")))
    )


def random_loops(seed, count, fractions=True):
    rng = random.Random(seed)
    loops = {}
    for number in range(count):
        leaves = [
            "a",
            "2",
            "x[i]",
            "x[i]",
            "z[i]",
            *rng.sample(["x[i-1]", "x[i+3]", "z[2*i+1]", "x[p[i]]", "b"], 2),
        ]
        statements = [f"t = {random_expression(rng, leaves, fractions, 2)}"]
        targets = [
            "y[i] = {}",
            "w[i] += {}",
            "u[3*i] = {}",
            "v[q[i]] = {}",
            "s += {}",
            "m = min(m, {})",
        ]
        for target in rng.sample(targets, rng.randint(2, 4)):
            statements.append(
                target.format(random_expression(rng, [*leaves, "t", "t"], fractions, 3))
            )
        loops[f"random{seed}-{number}"] = "; ".join(statements)
    return loops
