"""The simulation on SimPy. It turns a scenario and a seed into batches of records."""
