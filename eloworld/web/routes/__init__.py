"""The operations under /api."""
