"""Checking a study against the live sites, the day before."""
