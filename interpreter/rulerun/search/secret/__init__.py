"""Tree search for a game with secrets. It is told what one seat has seen, and nothing else.

| Module     | Job                                                              | Restricted |
|------------|------------------------------------------------------------------|------------|
| `worlds`   | Finds and samples whole histories that agree with what was seen  | Yes        |
| `guessing` | Fills in the present view alone, when no such history is at hand | Yes        |
| `racing`   | Compares the moves at the root, each in the same worlds          | Yes        |
| `ismcts`   | Grows one tree over many of those worlds                         | Yes        |
| `arrays`   | Lays out their memory                                            |            |
| `bot`      | Tells them what was seen, and calls them a slice of time at once |            |
| `portable` | Does the same for a web page                                     | Yes        |
"""
