"""Lets results draw themselves in Jupyter."""


class Drawn:
    """A result that a notebook shows as a table with bars."""

    __slots__ = ()

    def _repr_html_(self) -> str:
        from deerstalker.report.notebook import draw  # only a notebook pays for the templates

        return draw(self)
