# The bundled detector. Its card, src/roadsight/models/detector.md, says where each set
# comes from. The teacher is the bundled detector that this run replaces: it fills in the
# far and parked vehicles that a set left unlabelled.
schedule: {steps: 15000, workers: 1}
sets:
  - path: ../datasets/vietnam
    share: 19
    aspect: 1.6
    widths: [380, 1100]
    classes: {container_truck: truck, fire_engine: truck}
  - path: ../datasets/toll
    share: 9
    aspect: 1.33
    widths: [450, 1400]
    classes: {car: car|van, big bus: bus, bus-l-: bus, bus-s-: bus|van, small bus: bus|van,
              big truck: truck, mid truck: truck, small truck: truck, truck-s-: truck,
              truck-m-: truck, truck-l-: truck, truck-xl-: truck}
  - path: ../datasets/topview
    share: 11
    aspect: 1.7
    widths: [450, 1300]
    skip: '^(test|4_|10_)'
    teachers: [fast]
  - path: ../datasets/motorway
    share: 6
    widths: [500, 1400]
    classes: {car: car|van, bike: motorcycle}
    teachers: [fast]
  - path: ../datasets/mixed
    share: 12
    aspect: 1.5
    widths: [300, 1000]
    skip: '^frame_'
    classes: {car: car|van, truck: truck|van}
    teachers: [fast]
  - path: ../datasets/mixed
    share: 3
    aspect: 1.7
    widths: [500, 1200]
    only: '^frame_'
    classes: {car: car|van}
    teachers: [fast]
  - {path: ../datasets/mauritius, share: 5, aspect: 1.7, widths: [600, 1500]}
  - path: ../datasets/street
    share: 7
    aspect: 1.1
    widths: [190, 560]
    classes: {car: car|van, motorbike: ignore}
    teachers: [fast]
  # Here and above, two-wheelers are labelled without their riders, unlike ours.
  - path: ../datasets/nepal
    share: 11
    widths: [200, 560]
    classes: {ambulance: van|car, auto_rickshaw: ignore, e-rickshaw: ignore, bike: ignore,
              scooter: ignore, micro_bus: van, mini_truck: truck, police_vehicle: vehicle,
              tempo: ignore, tractor: truck, transport_vehicle: truck}
  - path: ../datasets/new_york
    share: 4
    widths: [352, 800]
    classes: {car: car|van, police: car|van, truck: truck|van, ups: truck|van}
    teachers: [fast]
  # Trucks from the side. Only their wheels are labelled, so every box is the teacher's.
  - {path: ../datasets/axles, share: 4, widths: [220, 760], teachers: [detr], subject: truck}
  # Day and night at five cameras, with no labels: the first frame of every other clip.
  - path: ../datasets/london
    share: 12
    widths: [330, 800]
    labelled: false
    teachers: [detr, fast]
  # From `roadsight simulate --stills 400 --out datasets/simulated`.
  - {path: ../datasets/simulated, share: 6, widths: [500, 1100]}
validation:
  - {path: ../datasets/topview, only: '^(test|4_|10_)', aspect: 1.7}
