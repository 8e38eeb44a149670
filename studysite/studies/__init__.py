"""The stored side of a study: its versions, its people, and what they did."""
