"""Results as text, CSV, Markdown, HTML and SVG.

Whatever is to be shown becomes a list of `exhibit.Exhibit`, and each format's module draws those.
"""
