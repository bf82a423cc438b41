"""How the site is built. docs/site.md describes it."""
