"""Finding the participants' scores in anyone's table, for `navlab compare`. Start with `reading`."""
