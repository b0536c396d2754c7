"""The work that every library is given."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, Literal, TypeAlias

#: From a flat array of any library to an operand.
View: TypeAlias = Callable[[Any], Any]
Work: TypeAlias = Literal["formula", "sum", "cumsum", "products", "copy"]
#: Into an array that is there; into a new one; from the host and back; the first call of a new process.
Manner: TypeAlias = Literal["out", "new", "trip", "first"]

CHAINS = {
    "decibels": "10 * log10(x * x + y * y)",
    "haversine": "12742 * arcsin(sqrt(sin((x - 0.9) * 0.5)**2 + 0.6216 * cos(x) * sin((y - 0.2) * 0.5)**2))",
    "log-likelihood": "-0.5 * ((x - 1.5) / y) ** 2 - log(y) - 0.9189385332046727",
}
LOG_GOALS = {"float16": 85, "float32": 97, "float64": 96, "complex64": 95, "complex128": 82}
SIZE_EXPONENTS = [0, 8, 12, 14, 16, 18, 20, 22, 24, 28]


def flat(x: Any) -> Any:
    return x


@dataclass(frozen=True)
class Row:
    name: str
    #: Of each flat array that an operand is a view of.
    elements: int
    work: Work = "formula"
    #: Of x and y, in NumPy's names.
    formula: str = "log(x)"
    axis: int = 0
    views: tuple[View, ...] = (flat,)
    dtype: str = "float32"
    #: The result's dtype, if it is another.
    cast: str | None = None
    #: A key of `values.DISTRIBUTIONS`.
    values: str = "positive"
    manner: Manner = "out"
    #: The percentage of a copy's rate that ufkit aims at on a GPU.
    goal: int | None = None

    @property
    def result_dtype(self) -> str:
        return self.cast or self.dtype

    @property
    def is_chain(self) -> bool:
        return self.formula in CHAINS.values()

    @property
    def function(self) -> str:
        """The NumPy name of a formula that is one call."""
        return "add" if self.formula == "x + y" else self.formula.partition("(")[0]

    def operands(self, arrays: Any) -> list[Any]:
        return [view(array) for view, array in zip(self.views, arrays, strict=True)]

    def compile(self, names: dict[str, Any]) -> Callable[..., Any]:
        """The formula as a Python function. numexpr takes text, so the others get theirs from the same."""
        exec(
            f"def formula({', '.join('xy'[: len(self.views)])}): return {self.formula}", scope := dict(names)
        )
        function: Callable[..., Any] = scope["formula"]
        return function


def logarithms(elements: int) -> Iterator[Row]:
    """Every type gets as many bytes as float32, but the complex ones fewer on a CPU, where peers crawl."""
    for dtype, goal in LOG_GOALS.items():
        is_complex = dtype.startswith("complex")
        count = elements * 32 // int(dtype.removeprefix("float").removeprefix("complex"))
        count = min(count, 1 << 19) if is_complex and elements < 1 << 26 else count
        values = "normal" if is_complex else "positive"
        for name in ("log", "log2", "log10"):
            yield Row(f"{name}/{dtype}", count, formula=f"{name}(x)", dtype=dtype, values=values, goal=goal)
        for values in ("unit-circle", "far", "huge", "subnormal") if is_complex else ():
            yield Row(f"log/{dtype}/{values}", min(count, 1 << 15), dtype=dtype, values=values)


def square_rows(elements: int) -> Iterator[Row]:
    side = math.isqrt(elements)
    count = side * side

    def square(x: Any) -> Any:
        return x.reshape(side, side)

    def triples(x: Any) -> Any:
        return x[: count // 3 * 3].reshape(-1, 3)

    def add(name: str, goal: int, left: View, right: View, dtype: str = "float32") -> Row:
        return Row(f"add/{name}", count, formula="x + y", views=(left, right), dtype=dtype, goal=goal)

    def fold(work: Work, name: str, goal: int, view: View, axis: int) -> Row:
        return Row(f"{work}/{name}", count, work, axis=axis, views=(view,), values="normal", goal=goal)

    yield Row("log/x[1:]", count, views=(lambda x: x[1:],), goal=92)
    yield Row("log/x[1:-1,1:-1]", count, views=(lambda x: square(x)[1:-1, 1:-1],), goal=82)
    yield Row("log/x.T", count, views=(lambda x: square(x).T,), goal=90)
    yield Row("log/float32-to-float64", count, cast="float64", goal=78)
    yield Row("log/int32-to-float64", count, dtype="int32", cast="float64", goal=78)
    yield Row("log/int16-to-float32", count, dtype="int16", cast="float32", goal=90)
    yield add("uint8", 90, square, square, "uint8")
    yield add("x+y", 99, square, square)
    yield add("x+y.T", 90, square, lambda y: square(y).T)
    yield add("row", 92, square, lambda y: y[:side])
    yield add("column", 92, square, lambda y: y[:side].reshape(side, 1))
    yield add("(n,3)+(3,)", 85, triples, lambda y: y[:3])
    for name, formula in CHAINS.items():
        goal = 98 if name == "decibels" else None
        yield Row(f"chain/{name}", count, formula=formula, views=(flat, flat), goal=goal)
    yield fold("sum", "all", 97, flat, 0)
    yield fold("sum", "axis-0", 97, square, 0)
    yield fold("sum", "axis-1", 97, square, 1)
    yield fold("sum", "(n,4)", 92, lambda x: x[: count // 4 * 4].reshape(-1, 4), 1)
    yield fold("cumsum", "flat", 61, flat, 0)
    yield fold("cumsum", "axis-0", 60, square, 0)
    yield fold("cumsum", "axis-1", 80, square, 1)


def products(elements: int) -> Iterator[Row]:
    """The gufunc (n),(n),(n)->(n),(n),(n) of examples/products. 2^28 stands for 10^8 elements."""
    count = max(256, elements * 10**8 >> 28)

    def cores_of(size: int) -> View:
        return lambda x: x[: count // size * size].reshape(-1, size)

    for name, size, goal in [
        ("one-core", count, 95),
        ("square", math.isqrt(count), 85),
        ("cores-of-256", 256, 92),
        ("cores-of-3", 3, 88),
    ]:
        views = (cores_of(size),) * 3
        yield Row(f"products/{name}", count, "products", views=views, dtype="float64", goal=goal)


def all_rows(on_gpu: bool, elements: int | None) -> Iterator[Row]:
    """`elements` takes the place of the device's usual size, and caps the rows that have their own."""
    usual = elements or 1 << (28 if on_gpu else 24)
    yield Row("copy", usual, "copy")
    yield from logarithms(usual)
    yield from square_rows(usual)
    yield from products(usual)
    for exponent in SIZE_EXPONENTS:
        if elements is None or 1 << exponent <= elements:
            yield Row(f"size/log/2^{exponent}", 1 << exponent)
            yield Row(f"size/add/2^{exponent}", 1 << exponent, formula="x + y", views=(flat, flat))
    if on_gpu:
        yield Row("cost/from-the-host-and-back", usual, manner="trip")
    yield Row("cost/call", 1024, manner="new")
    yield Row("cost/call-with-out", 1024)
    yield Row("cost/first-call", 1024, dtype="complex64", values="normal", manner="first")
