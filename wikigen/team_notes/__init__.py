"""What a team writes to correct its wiki: `[[notes]]` in the settings, and team pages that name a line."""
