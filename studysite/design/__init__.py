"""A study's design and its rules. Pure: no database, no network."""
