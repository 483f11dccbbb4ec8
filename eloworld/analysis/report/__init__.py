"""Self-contained HTML reports. Only this package needs matplotlib."""
