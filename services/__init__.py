"""The stages as services on Kafka: shells that decode, call a stage and encode."""
