"""Work in the background, through Django's task framework."""
