"""The HTTP and MCP servers and the workbench: thin layers over the Python API."""
