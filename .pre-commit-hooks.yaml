# Both look at programs and at weights in either layout: a one-file-a-variable export has names
# without an extension, or such as `fc_0.w_0`. proglint tells by content what is Paddle's.
- id: proglint
  name: proglint
  description: Check PaddlePaddle exports; builds proglint on first use
  entry: proglint check --skip-foreign --format concise
  language: python
  files: &models '(\.(pdmodel|pdiparams|pb|pbtxt|json|[wb]_\d+)|(^|/)[^./]+)$'
  require_serial: true

- id: proglint-system
  name: proglint
  description: Check PaddlePaddle exports with the proglint on PATH
  entry: proglint check --skip-foreign --format concise
  language: system
  files: *models
  require_serial: true
