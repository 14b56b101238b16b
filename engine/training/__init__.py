"""Training every model on a data set, in stages that are saved as they finish."""
