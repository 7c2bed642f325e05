"""Pull requests, issues and chat: fetched or imported, kept, and tied to the code."""
