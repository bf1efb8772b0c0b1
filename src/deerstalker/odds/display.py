"""Lets results draw themselves in Jupyter."""


class Drawn:
    """A result that a notebook shows as a table with bars."""

    __slots__ = ()

    def _repr_html_(self) -> str:
        from deerstalker.report.jupyter import draw  # only Jupyter pays for the templates

        return draw(self)
