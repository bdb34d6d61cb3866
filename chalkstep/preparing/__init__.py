"""Makes a dataset ready for an algorithm and for the stage."""
