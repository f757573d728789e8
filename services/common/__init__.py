"""What the services share: settings, serving, Kafka, checkpoints and Triton."""
