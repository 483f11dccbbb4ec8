"""Many runs that answer one question: a grid of settings, each with several seeds."""
