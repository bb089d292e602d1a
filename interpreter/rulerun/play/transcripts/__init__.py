"""Games as their players write them down, beyond the plain form of `play/notation.py`.

One idea serves every game. A **pattern** such as `{origin}x{target}` says how a move looks. To
read, it is matched against the text, and what its holes then say picks out legal moves. To write,
its holes are filled from a move. The usual forms are patterns too, made from each action's choices.

    text --layout--> tags and phrases --reading--> moves --writing--> text

| Module | Job |
|---|---|
| `templates` | The syntax of a pattern in a rule file |
| `patterns` | Matching and filling one; the usual forms |
| `declared` | The `notation:` section, compiled and checked |
| `tags` | Options from tags such as `SZ`, and back |
| `layout` | Comments, move numbers, tags and SGF's tree, which need no game |
| `reading` | Words to legal moves, or to the reason why there are none |
| `misses` | The illegal move that a refused word most likely means |
| `writing` | Moves to the shortest words that read back as them |
| `transcriber` | The above, for one game's states and matches |
| `files` | A text of many games |
"""
