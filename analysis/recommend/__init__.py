"""Recommenders, and their evaluation. A matrix has a row for each user and a column for each item."""
