"""Git objects of one commit, read without touching or trusting the repository that holds them."""
