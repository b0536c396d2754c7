"""A body that does not fit its table gives one line, with the author's place and the loop."""

import shutil
from pathlib import Path

import pytest


def functor(declaration, body):
    """The struct is on line 2, its operator on line 3 and the body on line 4."""
    return f"struct K {{\n  template <class T> {declaration} {{\n    {body}\n  }}\n}};"


UNARY = "UFKIT_FN auto operator()(T x) const"
VECTORS = "UFKIT_FN void operator()(ufkit::In<T, 1> x, ufkit::Out<T, 0> y) const"
SAME = functor(UNARY, "return x;")

MISFITS = {
    "arity": (SAME, {"loops": ["fi->f"]}, "p/p.hpp:3: ufunc u, loop fi->f: K must take (float, int32_t) ("),
    "no call": (SAME, {"errors": {"bad": "."}}, "p/p.hpp:3: ufunc u, loop f->f: K must take (float, call)"),
    "no functor": (
        SAME,
        {"kernel": "Absent"},
        "p/p.json: ufunc u, loop f->f: the table names the functor Absent, but its sources define no such",
    ),
    "narrower": (
        "struct K { UFKIT_FN float operator()(float x) const { return x; } };",
        {"loops": ["h->f", "f->f", "d->d"]},
        "p/p.hpp:2: ufunc u, loop d->d: the kernel takes a narrower type",
    ),
    "whole": (
        "struct K { UFKIT_FN long operator()(const long& x) const noexcept { return x; } };",
        {"loops": ["i->l", "f->f"]},
        "p/p.hpp:2: ufunc u, loop f->f: the kernel takes a narrower type",
    ),
    "result count": (
        SAME,
        {"loops": ["f->ff"]},
        "p/p.hpp:2: ufunc u, loop f->ff: the kernel must return one value for each output",
    ),
    "result type": (
        functor(UNARY, 'return "text";'),
        {},
        "p/p.hpp:2: ufunc u, loop f->f: the kernel must return a number",
    ),
    "no result": (functor(UNARY, ""), {}, "p/p.hpp:2: ufunc u, loop f->f: the kernel must return a number"),
    "not const": (
        functor("UFKIT_FN T operator()(T x)", "return x;"),
        {},
        "p/p.hpp:3: ufunc u, loop f->f: K::operator() must be const",
    ),
    "one type": (
        functor(UNARY, "return x < x ? x : -x;"),
        {"loops": ["f->f", "F->F", "d->d"]},
        "p/p.hpp:4: ufunc u, loop F->F: ",
    ),
    "one type, in the SDK": (
        functor(UNARY, "return ufkit::math::max(x, x);"),
        {"loops": ["f->f", "D->D"]},
        "p/p.hpp:4: ufunc u, loop D->D: ",
    ),
    "rank": (
        functor(VECTORS, "*y = x[0];"),
        {"signature": "(m,n)->()"},
        "p/p.hpp:3: ufunc u, loop f->f: K must take (In<float, 2>, Out<float, 0>) (",
    ),
    "indices": (
        functor(VECTORS, "*y = x(0, 0);"),
        {"signature": "(n)->()"},
        "p/p.hpp:4: ufunc u, loop f->f: a view takes one index for each of its core dimensions",
    ),
    "reference": (
        SAME + "\nstruct R {};",
        {"reference": "R"},
        "p/p.hpp:7: ufunc u, reference for loop f->f: a reference must take its kernel's arguments",
    ),
    "macro": (
        SAME,
        {"params": {"NULL": {"type": "f"}}},
        'p/p.json: its generated code "float NULL;" does not',
    ),
    "syntax": (functor(UNARY, "return x +;"), {}, "p/p.hpp:4: expected "),
    "no header": ('#include "absent.h"', {}, "p/p.hpp:2: "),
    "undefined": (
        "float helper(float);\n" + functor(UNARY, "return helper(x);"),
        {},
        "p/p.json: the build failed: undefined reference to `helper(float)'",
    ),
}


# With clang++, one case for each of its ways to word an error.
@pytest.mark.parametrize(
    ("compiler", "case"),
    [("g++", case) for case in MISFITS]
    + [("clang++", case) for case in ["no functor", "result count", "not const", "one type", "rank"]],
)
def test_one_line_names_the_place_and_the_loop(ufkit, write_plugin, compiler, case):
    if not shutil.which(compiler):
        pytest.skip(f"no {compiler}")
    body, keys, start = MISFITS[case]
    write_plugin(body, **keys)
    ufkit.environment["CXX"] = compiler
    message = ufkit.error("build", "p", "--cpu-only")
    assert message.startswith(start)
    assert len(message) < 400
    assert message.endswith("p/build/.ufkit/p.log")
    assert "error" in Path("p/build/.ufkit/p.log").read_text()


GPU_MISFITS = {
    "unmarked": (
        functor("T operator()(T x) const", "return x;"),
        {"loops": ["f->f", "d->d"]},
        "p/p.hpp:2: ufunc u, loop f->f: K::operator() must be marked UFKIT_FN",
    ),
    "unmarked gufunc": (
        functor(VECTORS.removeprefix("UFKIT_FN"), "*y = x[0];"),
        {"signature": "(n)->()"},
        "p/p.hpp:2: ufunc u, loop f->f: K::operator() must be marked UFKIT_FN",
    ),
    "standard library": (
        "#include <algorithm>\n" + functor(UNARY, "return std::max(x, -x);"),
        {},
        "p/p.hpp:5: ufunc u, loop f->f: only a function marked UFKIT_FN can be called on a GPU",
    ),
}


@pytest.mark.parametrize("case", GPU_MISFITS)
def test_code_that_a_gpu_cannot_run_is_an_error(ufkit, write_plugin, has_nvcc, case):
    if not has_nvcc:
        pytest.skip("no nvcc")
    body, keys, start = GPU_MISFITS[case]
    write_plugin(body, **keys)
    assert ufkit.error("build", "p").startswith(start)


def test_the_loop_is_found_among_several_ufuncs(ufkit, write_plugin):
    table = write_plugin(functor(UNARY, "return x % 2;"), loops=["i->i", "d->d"]) / "p.json"
    first = '"loop_3_": {"kernel": "K", "loops": ["b->b", "l->l"]}, "u":'
    table.write_text(table.read_text().replace('"u":', first))
    assert ufkit.error("build", "p", "--cpu-only").startswith("p/p.hpp:4: ufunc u, loop d->d: ")


def test_a_warning_is_passed_on_and_verbose_shows_everything(ufkit, write_plugin, tmp_path):
    write_plugin("#warning take care\n" + SAME)
    *log, last = ufkit("build", "p", "--cpu-only", "--verbose").stderr.splitlines()
    assert last.startswith("ufkit: warning: p/p.hpp:2: ")
    assert "take care" in last
    assert "-ffp-contract=off" in log[0]
    assert any(line.startswith(f"{tmp_path}/p/p.hpp:2:") for line in log)
