"""From a table of features to the dissimilarities between its rows."""
