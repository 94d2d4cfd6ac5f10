"""The numbers: NumPy and pandas, with no drawing and no widgets."""
