"""ufkit beside its peers: `python -m bench.compare --help`."""
