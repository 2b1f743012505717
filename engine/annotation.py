"""The attributes that firth works out when the input lacks them."""

from importlib import import_module
from typing import TYPE_CHECKING, cast

from firth.engine.index.index import Index

if TYPE_CHECKING:
    from firth.engine.index.attributes import Attribute

# Each has a function `layer(index, name)`. They are named here so that a look-up does not load them.
COMPUTED = {
    "tag": "firth.engine.tagging.layers",
    "lemma": "firth.engine.tagging.layers",
    "chunk": "firth.engine.tagging.layers",
}


def computed_layer(index: Index, name: str) -> "Attribute":
    """The input's own annotation wins, and only the texts without any are worked on."""
    if name not in index.computed:
        given = index.layers.get(name)
        if given and not index.documents_without(given).any():
            return index.computed.setdefault(name, given)
        index.computed[name] = cast("Attribute", import_module(COMPUTED[name]).layer(index, name))
    return index.computed[name]
