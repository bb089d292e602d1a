"""A local web page on which to edit a rule file and play it.

The page holds the text, the settings and the moves, and sends them with each request. The server
only remembers what is slow to make again, and a playtest while it runs.
"""
