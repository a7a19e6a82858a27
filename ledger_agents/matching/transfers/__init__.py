"""Recognises money that moves between two of the user's accounts."""
