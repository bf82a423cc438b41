"""A chart in the units of its data, and how it is drawn as SVG."""
