"""Pictures of known identities, or a store's tracks, in; a descriptor model out."""
