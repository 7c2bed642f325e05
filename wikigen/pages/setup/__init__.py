"""How to set up, run and test the project, for the home page."""
