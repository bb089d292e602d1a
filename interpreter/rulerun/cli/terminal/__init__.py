"""A game in the terminal: who plays, what is shown, what is typed and what is kept."""
