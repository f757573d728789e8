apiVersion: v2
name: roadsight
description: Turns road cameras into searchable records of vehicles
type: application
version: 0.2.0
appVersion: 0.2.0
kubeVersion: ">=1.30.0-0"
