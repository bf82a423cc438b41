"""One small document model, and its renderers. Nothing here knows about regression.

A result is a `document.Printable`, which describes itself in blocks and `figure`s. Then `text`,
`markdown`, `latex`, `html`, `word`, `csv` and `svg` each write those in one format.
"""
