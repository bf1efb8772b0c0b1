"""Brindlewood Bay: the odds of its moves, and advice on when to Theorize."""

from deerstalker.brindlewood.adviser import Advice, Outlook, advise
from deerstalker.brindlewood.theorize import Case, Rules, TheorizeOdds, theorize_odds

__all__ = ["Advice", "Case", "Outlook", "Rules", "TheorizeOdds", "advise", "theorize_odds"]
