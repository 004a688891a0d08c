# Both look at programs, sidecars, archives and weights in either layout: a one-file-a-variable
# export has names without an extension, or such as `fc_0.w_0`. proglint tells what is Paddle's.
- id: proglint
  name: proglint
  description: Check PaddlePaddle exports; installs proglint on first use
  entry: proglint check --skip-foreign --format concise
  language: python
  files: &models '(\.(pdmodel|pdiparams(\.info)?|pb|pbtxt|prototxt|json|tar|tar\.gz|tgz|zip|[wb]_\d+)|(^|/)([^./]+|inference\.yml|infer_cfg\.yml|deploy\.yaml))$'
  require_serial: true

- id: proglint-system
  name: proglint
  description: Check PaddlePaddle exports with the proglint on PATH
  entry: proglint check --skip-foreign --format concise
  language: system
  files: *models
  require_serial: true
