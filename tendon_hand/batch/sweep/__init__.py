"""Many designs of one hand, each scored, on Dask."""
