"""The `.dice` language: a thin, closed layer over `deerstalker.odds`."""

from deerstalker.script.budget import Budget, Note
from deerstalker.script.results import Output, Report
from deerstalker.script.runner import Script, run

__all__ = ["Budget", "Note", "Output", "Report", "Script", "run"]
