"""Making a simulated world like a real ladder, and checking it on games that it has not seen."""
