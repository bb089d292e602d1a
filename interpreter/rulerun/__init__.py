"""Run board games from their rules."""
