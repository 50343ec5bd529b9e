"""The HTML report: one page that holds its own data, style and script."""
