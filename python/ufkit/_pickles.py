"""What pickles call. Stored ones name these functions, so they stay, and only gain optional arguments."""

from pathlib import Path
from typing import Any

from numpy.typing import NDArray

from ufkit import _core, _fusion, _registry
from ufkit._creation import asarray
from ufkit._errors import NotFoundError
from ufkit._ufunc import Ufunc


def reduce_ufunc(plugin: str, name: str, table: Path) -> tuple[object, ...]:
    # A shipped plugin goes with the installation that reads the pickle, wherever that is.
    is_shipped = table.parent == _core.shipped_plugins()
    return restore_ufunc, (plugin, name, None if is_shipped else str(table))


def restore_ufunc(plugin: str, name: str, location: str | None) -> Ufunc:
    """From the table at that location or, if there is none there, from the plugin of that name."""
    table = _core.shipped_plugins() / f"{plugin}.json" if location is None else Path(location)
    if table.exists():
        return _registry.load(table)[name]
    try:
        return _registry.ufunc(f"{plugin}.{name}")
    except NotFoundError as error:
        raise NotFoundError(
            f"cannot unpickle {plugin}.{name}: {table} is not on this machine, and {error}\n"
            "Copy the plugin there, or to a folder of UFKIT_PLUGIN_PATH, or install a package that offers it"
        ) from None


def restore_fused(*recipe: Any) -> _fusion.Fused:
    """The recipe is the traced calls, so the function itself need not pickle."""
    return _fusion.replay(*recipe)


def restore_array(values: NDArray[Any], device: str) -> _core.Array:
    # A shallow `copy.copy` comes here too, with the original's memory.
    return asarray(values, device=device, copy=True)
