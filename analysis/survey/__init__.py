"""Many sites side by side."""
