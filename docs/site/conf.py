"""Sphinx's settings. build.py writes the pages that it reads."""

from pathlib import Path

STATIC = Path(__file__).parent / "static"

project = html_title = "pyreg"
extensions = ["myst_parser"]
myst_enable_extensions = ["colon_fence"]
myst_heading_anchors = 4
smartquotes = False  # X'X has a prime, not a quotation mark.
highlight_language = "text"

html_theme = "furo"
html_static_path = ["static"]
html_favicon = "static/icon.svg"
html_css_files = sorted(path.name for path in STATIC.glob("*.css"))
html_js_files = [
    (path.name, {"type": "module"})
    for path in sorted(STATIC.glob("*.js"))
    if path.name not in ("python.js", "worker.js")
]
html_copy_source = html_show_copyright = html_use_index = False
pygments_style = "a11y-light"
pygments_dark_style = "github-dark"
html_theme_options = {
    "top_of_page_buttons": [],
    "light_css_variables": {
        "font-stack--monospace": '"Book Code", "Book Text", monospace',
        "font-stack--headings": "var(--font-text)",
        "color-brand-primary": "#1a5a96",
        "color-brand-content": "#1a5a96",
        "color-brand-visited": "#1a5a96",
        "color-foreground-primary": "#1d2127",
        "color-code-background": "#f6f7f9",
        "color-example": "#fcf9f0",
        "color-good": "#17692f",
        "color-bad": "#b3261e",
        "color-moved": "#ffe08a",
    },
    "dark_css_variables": {
        "color-brand-primary": "#82b8ee",
        "color-brand-content": "#82b8ee",
        "color-brand-visited": "#82b8ee",
        "color-foreground-primary": "#dcdee1",
        "color-code-background": "#1b1e23",
        "color-example": "#1f1d18",
        "color-good": "#7fd492",
        "color-bad": "#ff9c94",
        "color-moved": "#66500a",
    },
}
