"""The Python that a page calls. It is zipped with pyreg, and needs no browser to be tested."""

import json
from importlib import import_module


def answer(name, arguments):
    """Call "module.function" of this package. The arguments and the result are JSON."""
    module, function = name.split(".")
    result = getattr(import_module(f".{module}", __name__), function)(**json.loads(arguments))
    return json.dumps(result)
