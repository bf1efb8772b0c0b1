"""A workbench for mystery games."""

__version__ = "0.1.0"
