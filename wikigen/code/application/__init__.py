"""What all frameworks share: reading expressions, routers, models and schemas."""
