"""One module for each engine, named as on the command line, with one subclass of `harness.Engine`."""
