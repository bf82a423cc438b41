"""From files and frames to typed columns. Nothing here knows of formulas.

Data meet one of three outcomes. What is plain is read. What is untidy but has one sensible reading
is read, and the printout says which lines were passed over. What has two readings is refused, with
the place and the option that settles it.

`reading.open_data` gives a `Source`, from `memory` or from `files`. A source yields `RawColumn`s,
each with the `Style` that `styles` settled for the whole column. `numbers`, `labels` and `dates`
then read the cells by that style.
"""
