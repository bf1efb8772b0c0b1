"""The pages of Investigations."""
