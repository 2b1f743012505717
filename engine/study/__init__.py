"""A user's own work: sense labels and saved searches. It is kept apart from indexes, and outlasts them."""
