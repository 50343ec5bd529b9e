"""Output for people: terminal tables, explanations and the HTML report."""
