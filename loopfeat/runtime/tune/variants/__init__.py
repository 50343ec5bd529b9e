"""The transformations, as changes to the text that the user wrote."""
