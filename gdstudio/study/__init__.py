"""From a scene to its results, and to the geometry that pictures of them need."""
