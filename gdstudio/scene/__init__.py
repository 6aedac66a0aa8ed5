"""A scene: everything a user states, as one frozen value."""
