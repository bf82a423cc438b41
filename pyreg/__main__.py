"""The start of the process, for both `pyreg` and `python -m pyreg`."""

import gc
import warnings

_OBJECTS_BETWEEN_COLLECTIONS = 100_000  # Python's own setting is 700


def start() -> int:
    """A command makes hardly any cyclic garbage, and searching for it costs a tenth of a short run.

    So search seldom, and not at all among the objects that are alive when the process ends.
    """
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    warnings.simplefilter("ignore", UserWarning)  # a library's remarks on a workbook's styles
    from .cli.main import main

    status = main()
    gc.freeze()
    return status


if __name__ == "__main__":
    raise SystemExit(start())
