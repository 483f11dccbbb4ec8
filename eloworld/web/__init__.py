"""The HTTP API and the browser app: a thin front over runs/, store/ and analysis/."""
