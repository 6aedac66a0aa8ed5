"""The sections of the control panel."""
