"""One colour for each class, in the report and the video alike."""

CLASS_COLOURS = {
    "car": "#56b4e9",
    "van": "#35c49a",
    "bus": "#f0e442",
    "truck": "#f08a3c",
    "motorcycle": "#e58fc4",
    "bicycle": "#b3a2f5",
}
