- id: rulerun-check
  name: rulerun check
  description: Validate rule files, run their tests and play sample games.
  entry: rulerun check
  language: python
  files: \.game$
  require_serial: true  # it uses every core by itself
