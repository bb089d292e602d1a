"""From the `board` key to cells, directions, paths and regions."""
