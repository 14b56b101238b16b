"""The measurements that need the recommender itself, and each report on a data set."""
