"""Fetching and importing threads from GitHub, GitLab, Slack, Feishu and files, into `kept/`."""
