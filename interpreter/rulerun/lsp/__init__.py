"""The language server: `assist` and `verify`, spoken in the Language Server Protocol."""
