"""Many runs that answer one question: sweeps, and the tests of the sources' claims."""
