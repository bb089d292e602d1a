"""A game as arrays, for programs that learn: action numbers, planes, batches and guided search.

As in `search`, each inner loop is restricted Python over tables, which a class lays out and owns.
The adapters run the same loops, so a number or a plane has one definition.

| For             | Inner loop  | Tables and driver          |
|-----------------|-------------|----------------------------|
| Action numbers  | `numbering` | `actions`, `possible`      |
| Observations    | `observing` | `planes`, `plane_tables`   |
| `rulerun.Batch` | `stepping`  | `batch`                    |
| PUCT            | `puct`      | `guided`, `analysis`       |
"""
