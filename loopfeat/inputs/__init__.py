"""From the user's paths and compile database to files with their flags."""
