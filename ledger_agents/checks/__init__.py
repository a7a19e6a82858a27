"""The rules file and the reviewer's checks."""
