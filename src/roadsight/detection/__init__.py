"""A frame in; its vehicles' boxes, classes and scores out, some with a crop."""
