"""The core IR: what the checker makes of a rule file, and all that an engine sees."""
