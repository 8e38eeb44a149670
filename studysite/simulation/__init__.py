"""Participants played by a program. Their cohort is always `simulated`."""
