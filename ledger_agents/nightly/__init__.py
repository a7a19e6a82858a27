"""The nightly run: inboxes, filing, the schedule and the workers."""
