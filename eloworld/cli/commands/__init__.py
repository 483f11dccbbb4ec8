"""Each command reads its options, calls the library and prints what comes back."""
