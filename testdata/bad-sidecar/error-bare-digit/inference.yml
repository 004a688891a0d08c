Global:
  model_name: tiny
PostProcess:
  name: CTCLabelDecode
  character_dict: [a, 7]
