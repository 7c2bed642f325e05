"""Fetching and importing threads from GitHub, Slack, Feishu and files, into `kept/`."""
