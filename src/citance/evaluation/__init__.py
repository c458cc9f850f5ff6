"""Data sets, measures, significance and plots. This layer sees only runs and labels."""
