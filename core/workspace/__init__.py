"""The workspace: a database of the team's own results, imports, lists and verdicts."""
