"""A picture of one subject in, the place of each of its named parts out.

`finder` runs a trained net. `labels` reads DeepLabCut and COCO files into `Poses`,
`splits` parts them by individual, and `scales` gives each individual's size.
"""
