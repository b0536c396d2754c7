"""Making one ufunc of a whole expression."""

from __future__ import annotations

import functools
import inspect
from collections.abc import Callable, Sequence
from typing import Any, final, overload

from ufkit import _core, _help
from ufkit._tracing import Step, Tape, handle_of, record, recorded
from ufkit._ufunc import Ufunc

#: A parameter's name, dtype and default.
ParamFields = tuple[str, str, bool | int | float | None]

_PARAM_DTYPES = {"bool": "bool", "int": "int64", "float": "float64"}


@final
class Fused(Ufunc):
    """What `fuse` returns. Its `types` are for inputs of one dtype, but it takes any that its steps do."""

    def __new__(cls, core: _core.Fused, recipe: tuple[Any, ...], doc: str) -> Fused:
        return super().__new__(cls, core.info)

    def __init__(self, core: _core.Fused, recipe: tuple[Any, ...], doc: str) -> None:
        self._core = core
        self._recipe = recipe
        self._info = core.info
        self._plugin = ""
        # Qualified, as a plugin's ufunc is, so that pandas takes none for its own operator.
        self.__name__ = f"fused.{self.name}"
        self.__doc__ = "\n\n".join(filter(None, [doc, _help.describe(self)]))

    def explain(self, *inputs: Any, device: object = "cpu") -> str:
        """Each step's loop, and how they would run on that device. It needs no GPU.

        Give an array, a dtype or a Python number for each input. By default all are float64.
        """
        types = tuple(map(_type_of, inputs)) or ("float64",) * self.nin
        return self._core.explain(types, device)

    def __repr__(self) -> str:
        return f"<ufkit.Fused {self.name!r}>"

    def __reduce__(self) -> tuple[object, ...]:
        from ufkit import _pickles

        return _pickles.restore_fused, self._recipe


def _type_of(given: Any) -> Any:
    if type(given) in (bool, int, float, complex):
        return type(given)
    return given if isinstance(given, type) else getattr(given, "dtype", given)


def _param_fields(name: str, param: inspect.Parameter) -> ParamFields:
    default = None if param.default is param.empty else param.default
    if hasattr(default, "item"):
        default = default.item()  # type: ignore[union-attr]
    if param.default is not param.empty and type(default) not in (bool, int, float):
        raise TypeError(
            f"fuse: the parameter {param.name} of {name} must default to a bool or a real number, "
            f"not {param.default!r}. To fix its value, use functools.partial or a lambda"
        )
    annotated = getattr(param.annotation, "__name__", param.annotation)
    kind = annotated if annotated in _PARAM_DTYPES else type(default).__name__
    return param.name, _PARAM_DTYPES.get(kind, "float64"), default


def _read_signature(
    function: Callable[..., Any], name: str, nin: int | None
) -> tuple[int, list[ParamFields]]:
    if hasattr(function, "nin"):
        return function.nin, []
    fixed = function.keywords if isinstance(function, functools.partial) else {}
    arguments = [one for one in inspect.signature(function).parameters.values() if one.name not in fixed]
    positional = [one for one in arguments if one.kind in (one.POSITIONAL_ONLY, one.POSITIONAL_OR_KEYWORD)]
    if nin is None:
        if any(one.kind is one.VAR_POSITIONAL for one in arguments):
            raise TypeError(f"fuse: {name} takes any number of arguments, so say how many with nin")
        nin = sum(one.default is one.empty for one in positional)
    named = [one for one in positional[nin:] if one.kind is one.POSITIONAL_OR_KEYWORD]
    named += [one for one in arguments if one.kind is one.KEYWORD_ONLY]
    return nin, [_param_fields(name, one) for one in named]


def _trace(
    name: str, doc: str, nin: int, params: list[ParamFields], run: Callable[[Tape], Sequence[Any]]
) -> Fused:
    tape = Tape()
    outputs: list[Any] = []

    def traced(handles: list[_core.Traced]) -> list[Any]:
        tape.add(handles)
        outputs.extend(run(tape))
        return list(map(handle_of, outputs))

    core = _core.fuse(name, nin, params, traced)
    steps = [tuple(step) for step in tape.steps]
    return Fused(core, (name, doc, nin, params, steps, list(map(recorded, outputs))), doc)


def replay(
    name: str, doc: str, nin: int, params: list[ParamFields], steps: list[Any], outputs: list[Any]
) -> Fused:
    def run(tape: Tape) -> list[Any]:
        for ufunc, inputs, keywords, is_operator in map(Step._make, steps):
            recalled = {keyword: tape.recall(value) for keyword, value in keywords.items()}
            record(ufunc, tuple(map(tape.recall, inputs)), recalled, is_operator)
        return list(map(tape.recall, outputs))

    return _trace(name, doc, nin, params, run)


@overload
def fuse(function: Callable[..., Any], /, *, name: str | None = None, nin: int | None = None) -> Fused: ...
@overload
def fuse(*, name: str | None = None, nin: int | None = None) -> Callable[[Callable[..., Any]], Fused]: ...
def fuse(
    function: Callable[..., Any] | None = None, /, *, name: str | None = None, nin: int | None = None
) -> Any:
    """Traces a function of elementwise ufuncs, operators and constants into one ufunc. It is a decorator too.

    The result makes one pass over memory, and has the dtype and bits that the steps would give one by one.
    Arguments without a default are its inputs. Those with one, and keyword-only ones, are its parameters.
    Several outputs are returned as a tuple.
    """
    if function is None:
        return functools.partial(fuse, name=name, nin=nin)
    if not callable(function):
        raise TypeError(f"fuse needs a function, not {type(function).__name__}")
    own_name = (
        getattr(function, "name", None)
        if isinstance(function, Ufunc)
        else getattr(function, "__name__", None)
    )
    name = name or (own_name if own_name and own_name.isidentifier() else "fused")
    count, params = _read_signature(function, name, nin)

    def run(tape: Tape) -> Sequence[Any]:
        keywords = {param[0]: value for param, value in zip(params, tape.values[count:], strict=True)}
        result = function(*tape.values[:count], **keywords)
        if result is None:
            raise TypeError(f"fuse: {name} returned nothing. Return its result, or a tuple of them")
        return result if isinstance(result, tuple | list) else [result]

    doc = (inspect.getdoc(function) or "") if inspect.isfunction(function) else ""
    return _trace(name, doc, count, params, run)
