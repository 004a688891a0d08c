Global:
  model_name: tiny
PreProcess:
  transform_ops:
  - CropImage:
      size: 2
