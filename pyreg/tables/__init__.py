"""From files and frames to typed columns. Nothing here knows of formulas.

Data meet one of three outcomes. What is plain is read. What is untidy but has one sensible reading
is read, and the printout says which lines were passed over. What has two readings is refused, with
the place and the option that settles it.

Start at `reading.open_data`. It gives a `Source`, from `memory` or from `csv_file`, which gets its
text from `text_file`, its header and notes from `csv_layout`, and its rows from `csv_rows`. Either
source leaves out `totals`, and yields `cells` with the style that `spelling` settled for the whole
column. `numbers`, `labels` and `dates` then read the cells by that style. Files that are
not text come through `workbooks` or `stata_and_r`.
"""
