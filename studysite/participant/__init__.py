"""The question window. Every page is a plain form; JavaScript only adds the live clock and resending."""
