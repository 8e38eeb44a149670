"""Editing a study in the console. Every form reads from and writes to the study file itself."""
