# The bundled crop net: a descriptor, the attributes and a quality from one crop.
#
#     roadsight train attributes recipes/crops.yaml --out DIR
#
# Paths start from this file. src/roadsight/models/crops.md says where each set comes
# from, and docs/attributes.md explains every key. In short:
#   share       how often a set is drawn, relative to the others
#   taught      how many of its vehicles the teacher labels
#   body_types  what its labels mean; the teacher chooses within `a|b`
#   aspect      the true shape of pictures that were published stretched square

sets:
  # The only real vehicles seen by two cameras, so they get a large share. Every fifth is
  # left for calibrating match probabilities.
  - path: ../datasets/reid/train.csv
    layout: identities
    skip: '[05]_cam'
    share: 6
    taught: 60
    held_out: 0
    body_types:
      car: car|pickup|van|minibus
      truck: truck|pickup

  # Crops whose folders are named by body type.
  - path: ../datasets/body_type
    layout: folders
    share: 17
    taught: 300
    fill: 0.85

  # Trucks from the side.
  - path: ../datasets/axles/images
    layout: folders
    share: 2
    taught: 30
    fill: 0.9
    body_types:
      images: truck

  # Sharp photos from the kerb, where the teacher is at its best.
  - path: ../datasets/nepal
    share: 15
    taught: 800
    min_size_px: 56
    services:
      taxi: taxi
      ambulance: ambulance
      police_vehicle: police
      school_bus: school_bus
    body_types:
      car: car|pickup
      taxi: sedan|hatchback
      van: van|minivan|minibus
      micro_bus: minibus|van
      school_bus: bus|minibus
      ambulance: van|minibus|minivan|suv
      mini_truck: rigid_truck|pickup
      truck: rigid_truck
      transport_vehicle: truck|pickup|van
      police_vehicle: vehicle
      bike: motorcycle
      scooter: motorcycle

  # City cameras.
  - path: ../datasets/vietnam
    share: 17
    taught: 600
    services: {fire_engine: fire}
    aspect: 1.6
    has_nights: true
    body_types:
      car: car|pickup|van
      van: van|minibus|minivan
      bus: bus|minibus
      truck: rigid_truck|pickup
      container_truck: articulated_truck
      fire_engine: rigid_truck

  # Consecutive frames of a motorway camera: one vehicle near and far.
  - path: ../datasets/toll
    share: 10
    taught: 250
    aspect: 1.33
    has_nights: true
    frames: '(.+)_mp4-(\d+)_'
    body_types:
      car: car|pickup|van
      big bus: bus
      bus-l-: bus
      small bus: bus|minibus|van
      bus-s-: bus|minibus|van
      small truck: rigid_truck|pickup
      truck-s-: rigid_truck|pickup
      mid truck: rigid_truck
      truck-m-: rigid_truck
      big truck: truck
      truck-l-: truck
      truck-xl-: truck

  # Views from bridges. Some of its cameras are kept wholly for validation.
  - path: ../datasets/topview
    skip: &unseen_cameras '/(test\d*|4|10)_mp4'
    share: 6
    taught: 250
    aspect: 1.7
  - path: ../datasets/topview
    only: *unseen_cameras
    held_out: 1
    taught: 60
    aspect: 1.7

  # Close photos, with many strong colours.
  - path: ../datasets/street
    share: 8
    taught: 400
    min_size_px: 70
    aspect: 1.1
    body_types:
      car: car|pickup|van
      bus: bus|minibus
      truck: rigid_truck|pickup
      motorbike: motorcycle

  - path: ../datasets/mixed
    share: 4
    taught: 150
    max_vehicles: 2000
    aspect: 1.5
    body_types:
      car: car|pickup|van
      bus: bus|minibus
      truck: truck|pickup|van
      motorbike: motorcycle

  # The training folders of these two hold copies with noise and other colours.
  - path: ../datasets/motorway
    skip: ^train/
    share: 3
    taught: 80
    has_nights: true
    body_types:
      car: car|pickup|van
      truck: truck|pickup|van
      bike: motorcycle
  - path: ../datasets/mauritius
    skip: ^train/
    share: 1
    taught: 50
    aspect: 1.7
    has_nights: true

  # Small, blurred and often at night.
  - path: ../datasets/new_york
    share: 4
    taught: 100
    min_size_px: 26
    max_vehicles: 2000
    services: {police: police}
    has_nights: true
    body_types:
      car: car|pickup|van
      police: car|van
      truck: truck|pickup|van
      ups: rigid_truck|van

# Model-labelled crops of the sets above. The teacher is fitted to them.
examples:
  path: crop-labels.csv
  root: ../datasets
  share: 16

# Rendered as the run starts, from seeds that no demo or test uses.
simulated:
  vehicles: 1200
  share: 12

# Sized for a CPU. With a GPU, teach every vehicle and raise the batch and the steps.
pairs_in_batch: 40
plain_rate: 0.45
schedule: {steps: 8000, learning_rate: 0.002, backbone_learning_rate: 0.0005, weight_decay: 0.05}
