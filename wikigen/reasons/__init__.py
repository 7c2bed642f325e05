"""Whether a passage gives a reason, which code it explains, and whether it still holds."""
