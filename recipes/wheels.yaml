# The bundled wheel net. Its card, src/roadsight/models/wheels.md, says where each set
# comes from. Five recordings of `axles` are set aside, and nine pictures are left out
# whose labels join two trucks or miss a wheel.
start_from: imagenet
batch_size: 28
schedule: {steps: 8000, workers: 4, backbone_learning_rate: 1.2e-3}
simulated: 3200
simulated_share: 30
sets:
  - path: ../datasets/axles
    share: 42
    skip: '^(20160927102749|20170418075502|20170418082404|20170418090254|20170418094350)|084910-550.*-65\.|091632-550.*-(23|71)\.|095726-550.*-97\.|083536-550.*-51\.'
  - {path: ../datasets/nepal, labels: vehicles, share: 14, limit: 1100}
  - {path: ../datasets/street, labels: vehicles, share: 10, limit: 600}
  - {path: ../datasets/mixed, labels: vehicles, share: 2, limit: 200, aspect: 1.5, skip: '^frame_'}
  - {path: ../datasets/vietnam, labels: vehicles, share: 2, limit: 250, aspect: 1.2}
validation:
  - path: ../datasets/axles
    only: '^(20160927102749|20170418075502|20170418082404|20170418090254|20170418094350)'
    skip: '102749.*-4\.|082404.*-(35|115)\.|075502-550.*-81\.'
