Global:
  model_name: tiny
