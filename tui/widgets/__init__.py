"""Parts that the panes share."""
