"""The JSON API for games."""
