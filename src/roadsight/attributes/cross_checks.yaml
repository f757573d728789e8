# Applied in order, before a site's own rules. docs/attributes.md explains the keys.
cross_checks:
  - name: a two-wheeler has at most three axles
    when: {body_type: [motorcycle, bicycle]}
    forbid: {axles: 4+}
  - name: a light vehicle has at most five axles, with its trailer
    when: {body_type: [car, van, pickup]}
    forbid: {axles: 6+}

  # Where the body type was not sure enough for the rules above, it gives way.
  - name: four axles are no two-wheeler
    when: {axles: 4+}
    min_confidence: 0
    forbid: {body_type: [motorcycle, bicycle]}
  - name: six axles are no light vehicle
    when: {axles: 6+}
    min_confidence: 0
    forbid: {body_type: [car, van, pickup]}

  - name: a truck or bus is no taxi
    when: {body_type: [truck, bus]}
    forbid: {service: taxi}
  - name: a school bus is a bus or van
    when: {body_type: [car, pickup, truck, motorcycle, bicycle]}
    forbid: {service: school_bus}
  - name: an articulated truck is no police car or ambulance
    when: {body_type: articulated_truck}
    forbid: {service: [police, ambulance]}

  # The crop net sees a squeezed picture, in which a trailer is easily missed.
  - name: a truck of six axles has a trailer
    when: {body_type: truck, axles: 6+}
    min_confidence: 0.5
    imply: {body_type: articulated_truck}
