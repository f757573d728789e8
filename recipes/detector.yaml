sets:
  - {path: ../datasets/vietnam, share: 22, aspect: 1.6, widths: [380, 1100],
     classes: {container_truck: truck, fire_engine: truck}}
  - path: ../datasets/toll
    share: 11
    aspect: 1.33
    widths: [450, 1400]
    classes: {car: car|van, big bus: bus, bus-l-: bus, bus-s-: bus|van, small bus: bus|van,
              big truck: truck, mid truck: truck, small truck: truck, truck-s-: truck,
              truck-m-: truck, truck-l-: truck, truck-xl-: truck}
  - {path: ../datasets/topview, share: 13, aspect: 1.7, widths: [450, 1300], skip: '^(test|4_|10_)'}
  - {path: ../datasets/motorway, share: 7, widths: [500, 1400], classes: {car: car|van, bike: motorcycle}}
  - {path: ../datasets/mixed, share: 13, aspect: 1.5, widths: [300, 1000], skip: '^frame_', classes: {car: car|van, truck: truck|van}}
  - {path: ../datasets/mixed, share: 3, aspect: 1.7, widths: [500, 1200], only: '^frame_', classes: {car: car|van}}
  - {path: ../datasets/mauritius, share: 7, aspect: 1.7, widths: [600, 1500]}
  - {path: ../datasets/street, share: 9, aspect: 1.1, widths: [190, 560],
     classes: {car: car|van, motorbike: ignore}}
  - path: ../datasets/nepal
    share: 9
    widths: [200, 560]
    classes: {ambulance: van|car, auto_rickshaw: ignore, e-rickshaw: ignore, bike: ignore, scooter: ignore,
              micro_bus: van, mini_truck: truck, police_vehicle: vehicle, tempo: ignore, tractor: truck,
              transport_vehicle: truck}
validation:
  - {path: ../datasets/topview, only: '^(test|4_|10_)', aspect: 1.7}
