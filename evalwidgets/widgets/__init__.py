"""The notebook widgets, and the state that linked ones share."""
