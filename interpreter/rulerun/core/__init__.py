"""The core IR: what the compiler makes of a rule file, and all that an engine sees."""
