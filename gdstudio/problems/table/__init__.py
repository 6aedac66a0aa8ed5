"""Tables as people really save them, read with no format options."""
