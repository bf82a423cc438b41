"""The manual, and the site that is made from it and from the source."""
