"""Example data, exercises and simulations for a course."""
