"""Users, roles and where the dashboard is served."""
