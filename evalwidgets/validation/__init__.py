"""Holdout, cross-validation, over-fitting and bagging. scikit-learn splits and fits, and the core does the counting."""
