sets:
  - {path: ../datasets/reid/train.csv, layout: identities, share: 17, taught: 110, held_out: 0.14,
     body_types: {car: car|pickup|van|minibus, truck: truck|pickup}}
  - {path: ../datasets/body_type, layout: folders, share: 19, taught: 450, fill: 0.85}
  - {path: ../datasets/axles/images, layout: folders, share: 1, taught: 50, max_vehicles: 200,
     fill: 0.9, body_types: {images: truck}}
  - path: ../datasets/nepal
    share: 16
    taught: 1400
    min_size_px: 56
    body_types: {car: car|pickup, taxi: sedan|hatchback, van: van|minivan|minibus,
                 micro_bus: minibus|van, mini_truck: rigid_truck|pickup, school_bus: bus|minibus,
                 ambulance: van|minibus|minivan|suv, transport_vehicle: truck|pickup|van,
                 police_vehicle: vehicle, bike: motorcycle, scooter: motorcycle}
  - path: ../datasets/vietnam
    share: 17
    taught: 1300
    max_vehicles: 7000
    aspect: 1.6
    body_types: {car: car|pickup|van, van: van|minibus|minivan, bus: bus|minibus, truck: truck|pickup,
                 container_truck: articulated_truck, fire_engine: rigid_truck}
  - path: ../datasets/toll
    share: 10
    taught: 500
    aspect: 1.33
    frames: '(.+)_mp4-(\d+)_'
    body_types: {car: car|pickup|van, big bus: bus, bus-l-: bus, bus-s-: bus|minibus|van,
                 small bus: bus|minibus|van, big truck: truck, mid truck: rigid_truck,
                 small truck: rigid_truck|pickup, truck-s-: rigid_truck|pickup,
                 truck-m-: rigid_truck, truck-l-: truck, truck-xl-: truck}
  - {path: ../datasets/topview, share: 6, taught: 450, aspect: 1.7, skip: '/(test\d*|4|10)_mp4'}
  - {path: ../datasets/topview, taught: 130, aspect: 1.7, only: '/(test\d*|4|10)_mp4', held_out: 1}
  - {path: ../datasets/street, share: 6, taught: 550, min_size_px: 110, aspect: 1.1,
     body_types: {car: car|pickup|van, truck: truck|pickup, bus: bus|minibus, motorbike: motorcycle}}
  - {path: ../datasets/mixed, share: 4, taught: 250, max_vehicles: 2000, aspect: 1.5,
     body_types: {car: car|pickup|van, truck: truck|pickup|van, bus: bus|minibus, motorbike: motorcycle}}
  # The training folders of these two hold copies with noise and other colours.
  - {path: ../datasets/motorway, share: 2, taught: 170, skip: '^train/',
     body_types: {car: car|pickup|van, truck: truck|pickup|van, bike: motorcycle}}
  - {path: ../datasets/mauritius, share: 1, taught: 120, aspect: 1.7, skip: '^train/'}
  - {path: ../datasets/new_york, share: 4, taught: 200, min_size_px: 26, max_vehicles: 2500,
     body_types: {car: car|pickup|van, police: car|van, truck: truck|pickup|van, ups: rigid_truck|van}}
