"""Find the column that a user means."""

from __future__ import annotations

from collections.abc import Sequence

from ..errors import DataError, listing, quote, suggestion
from .labels import composed

_INDEX_NAMES = ("", "rownames", "row.names", "...1", "__index_level_0__")


class UnknownColumn(DataError):
    """No column has this name."""


class Names:
    """The names of a table's columns. Letter case is ignored where that is unambiguous."""

    def __init__(self, names: Sequence[str], hint: str = "", index: Sequence[str] = ()) -> None:
        """The hint ends the message on an unknown name. `index` names a frame's index."""
        self.names, self._hint, self._index = names, hint, {*_INDEX_NAMES, *index}
        self._alike: dict[str, list[int]] = {}
        for position, name in enumerate(names):
            self._alike.setdefault(tidy(name).casefold(), []).append(position)

    def __contains__(self, name: str | None) -> bool:
        return name is not None and tidy(name).casefold() in self._alike

    def position(self, wanted: str | int) -> int:
        if type(wanted) is int:  # as pandas names the columns of an array
            wanted = str(wanted)
        if not isinstance(wanted, str):
            raise DataError(f"A column is given by its name, not by a {type(wanted).__name__}.")
        alike = self._alike.get(tidy(wanted).casefold(), [])
        matches = [i for i in alike if tidy(self.names[i]) == tidy(wanted)] or alike
        if not matches:
            advice = self._advice(wanted)
            if len(self.names) == 1 and wanted in self.names[0]:
                advice += " If that is several columns, name their separator with sep=."
            raise UnknownColumn(
                f"There is no column {quote(wanted)}. {advice} {self._hint}".strip()
            )
        if len(matches) > 1:
            raise DataError(
                f"The name {quote(wanted)} is repeated: it fits columns "
                f"{listing(f'{i + 1} ({self.names[i]})' for i in matches)}. Rename all but one."
            )
        return matches[0]

    def resolve(self, wanted: str) -> str:
        if wanted == "":
            raise UnknownColumn(f"A column's name cannot be empty. {self._advice(wanted)}")
        return self.names[self.position(wanted)]

    def _advice(self, wanted: str) -> str:
        return suggestion(wanted, list(filter(None, self.names)))

    def named(self) -> list[str]:
        """All but an index column, as R and pandas write one."""
        return [
            name
            for name in self.names
            if name not in self._index and not name.startswith("Unnamed: ")
        ]


def tidy(name: str) -> str:
    return composed(name.strip().removeprefix("\ufeff"))
