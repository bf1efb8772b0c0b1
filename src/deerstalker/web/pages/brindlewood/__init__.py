"""Brindlewood Bay's pages: a table, and Theorize with no table at all."""
