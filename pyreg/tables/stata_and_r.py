"""The data sets of Stata, through pandas, and of R, through rdata, with what their types mean."""

from __future__ import annotations

import math
import re
from collections import Counter
from dataclasses import replace
from datetime import date, datetime, timedelta
from typing import Any, NamedTuple

from .cells import Style
from .labels import folded, label_of
from .memory import MemorySource, Typed, declared
from .options import ReadOptions
from .other_formats import chosen_table, library, read_by_library, require_modest_size
from .source import Names
from .text_file import TextFile


def stata_source(file: TextFile, options: ReadOptions) -> MemorySource:
    pandas = library("pandas", "stata", file)
    with read_by_library(file, "a Stata file"), file.open_bytes() as stream:
        with pandas.read_stata(stream, convert_categoricals=False, iterator=True) as reader:
            reader.variable_labels()  # this reads the header, with the formats
            # Years, and clocks with leap seconds, stay numbers. "%-td" is a date, set flush left.
            reader._fmtlist = [re.sub("(?<=%)-?(t[yC].*)?", "", form) for form in reader._fmtlist]
            frame, label_sets = reader.read(), reader.value_labels()
        columns = [
            _labelled(column, label_sets[name]) if name in label_sets else column
            for (_, column), name in zip(frame.items(), reader._lbllist)
        ]
    return MemorySource(Names(list(frame.columns)), columns.__getitem__, options)


def _labelled(column: Any, labels: dict[int, str]) -> Typed:
    """A label that is repeated, or is a number, gets its code in front, as by Stata's numlabel."""
    style, names = Style(is_single=column.dtype == "float32"), {}
    counts = Counter(folded(label) for label in labels.values())
    for value in sorted(set(column.dropna().tolist())):
        code, label = str(label_of(value, style)), labels.get(value, "").strip()
        is_unclear = counts[folded(label)] > 1 or re.fullmatch(r"[-+.\d]+", label)
        needs_code = is_unclear and label not in ("", code)
        names[code] = f"{code}: {label}" if needs_code else label or code
    style = style._replace(levels=tuple(names.values()), value_labels=tuple(names.items()))
    return Typed(column.tolist(), style)


class Classed(NamedTuple):
    """An object of R that has a class, such as a data frame or a factor."""

    value: Any
    attributes: Any


def r_source(file: TextFile, options: ReadOptions) -> MemorySource:
    rdata, numpy = library("rdata", "r", file), library("numpy", "r", file)
    content, sizes = file.read_bytes(), []

    def sequence(state: Any) -> tuple[Any, Any]:
        """R stores 1:n as three numbers. rdata would expand any n, and cut n:1 short."""
        count, start, step = map(int, state.value)
        sizes.append(4 * count)
        require_modest_size(file, len(content), sum(sizes))
        return state.info, numpy.arange(start, start + count * step, step)

    def as_character(state: Any) -> tuple[Any, Any]:
        """R stores as.character(x) as x. rdata would spell an NA in it "nan"."""
        numbers = state.value[0]
        numbers.value = numpy.ma.filled(numbers.value.astype(float), math.nan)
        info, texts = rdata.parser.DEFAULT_ALTREP_MAP[b"deferred_string"](state)
        return info, [replace(text, value=None) if text.value == b"nan" else text for text in texts]

    class EveryClass(dict[str, Any]):
        """rdata knows few classes. It would warn of the others, and give their bare numbers."""

        def get(self, name: str, default: Any = None) -> Any:
            return Classed

    with read_by_library(file, "a file of R", "save the data frame alone with saveRDS"):
        compact = {b"compact_intseq": sequence, b"compact_realseq": sequence}
        compact[b"deferred_string"] = as_character
        parsed = rdata.parser.parse_data(
            content,
            altrep_constructor_dict=rdata.parser.DEFAULT_ALTREP_MAP | compact,
            extension=".rda" if content.startswith(b"RD") else ".rds",
        )
        encoding = options.encoding or parsed.extra.encoding or "utf-8"
        convert = rdata.conversion.SimpleConverter(EveryClass(), default_encoding=encoding).convert
        frames = _data_frames(parsed.object, convert)
        if not frames:
            raise file.refusal("a file of R with no data frame. Make one by as.data.frame")
        chosen = chosen_table(options.sheet, frames, list(frames), file.label)
        frame, attributes = convert(frames[chosen])
        names = list(map(str, attributes["names"]))  # rdata keeps one column of a repeated name
        columns = [_r_column(frame[name]) for name in names]
        if attributes["row.names"].dtype.kind == "U" and "rownames" not in names:
            names, columns = [*names, "rownames"], [*columns, attributes["row.names"].tolist()]
    return MemorySource(Names(names), columns.__getitem__, options)


def _data_frames(saved: Any, convert: Any) -> dict[str, Any]:
    """A workspace may also hold functions and models, which rdata cannot always convert."""
    objects = {}
    while saved.info.type.name == "LIST":  # an object with its name, and then the rest
        objects[convert(saved.tag)], saved = saved.value
    return {
        name: found
        for name, found in (objects or {"data": saved}).items()
        if found.info.type.name == "VEC" and found.info.object
        if "data.frame" in convert(found.attributes)["class"]
    }


def _r_column(column: Any) -> Any:
    """NA is None or NaN already. What is no vector, such as a matrix, is refused if it is used."""
    values, attributes = column if isinstance(column, Classed) else Classed(column, {})
    classes = list(attributes.get("class", ()))
    if not hasattr(values, "shape") or values.size != len(values):
        return values
    values = getattr(values, "values", values).ravel()  # a vector with names comes as an xarray
    if "integer64" in classes:  # its bits are kept in a double, and the least number is NA
        return [None if x == -(2**63) else x for x in values.view("int64").tolist()]
    cells = values.tolist()
    if "factor" in classes:
        levels = ["NA" if level is None else level for level in attributes["levels"].tolist()]
        by_code = dict(enumerate(levels, 1))
        return Typed(list(map(by_code.get, cells)), declared(levels))
    if "Date" in classes or "POSIXct" in classes:
        times = [x if x is not None and math.isfinite(x) else None for x in cells]
        if "Date" in classes:
            return [None if x is None else date(1970, 1, 1) + timedelta(x // 1) for x in times]
        from zoneinfo import ZoneInfo

        zone = ZoneInfo(attributes.get("tzone", [""])[0] or "UTC")
        return [None if x is None else datetime.fromtimestamp(x, zone) for x in times]
    as_text = Style(missing=frozenset([""]), guesses_na=False)  # in R, "NA" in quotes is no gap
    return Typed(cells, as_text) if values.dtype.kind in "UO" else cells
