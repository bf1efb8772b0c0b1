"""The server: routes and pages. They parse, call and present, and hold no rule."""
