"""The command line. Commands parse options, call `analysis` or `pipeline`, and print."""
